import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import {
  AmeliaError,
  type Caller,
  type Environment,
  isLoopback,
  OPERATOR,
  reaches,
  SIGN_IN_PATH,
  type SignInSettings,
  TOKEN_PATTERN,
  TRACKER_KINDS,
  unownedTokenId,
  VISITOR,
} from '@amelia/contracts';
import type { LiveToken, Settings, Tokens } from '@amelia/store';
import { Cookie } from './cookie.ts';
import { roleOf } from './group-roles.ts';
import { operator } from './operator.ts';
import { isOpenToVisitors } from './visitors.ts';

const OPEN_PATHS = new RegExp(
  `^/api/((health/(live|ready)|auth/(methods|login|callback|exchange|session)|webhooks/(${TRACKER_KINDS.join('|')}))/?$|docs($|[/-]))`,
);

type Request = Pick<IncomingMessage, 'headers' | 'url' | 'method'>;

/** A caller, as far as their credentials tell. */
export type Bearer = Omit<Caller, 'via' | 'address'>;

interface Surroundings {
  /** The service itself ends TLS. */
  hasTls?: boolean;
  /** Asked for each request, so that a change holds at once on every replica. */
  serverSettings?: Pick<Settings, 'get'>;
}

/** Who is talking to a service, over HTTP or a WebSocket. */
export class Access {
  readonly session: Cookie;

  /** With no token of its own the service is open, and so must listen on loopback alone. */
  constructor(
    readonly ownToken: string | null,
    readonly settings: SignInSettings & Pick<Environment, 'AMELIA_SANDBOX'>,
    private readonly tokens: Pick<Tokens, 'use' | 'among'>,
    private readonly surroundings: Surroundings = {},
  ) {
    this.session = new Cookie('session', settings, surroundings.hasTls);
  }

  get isOpen(): boolean {
    return this.ownToken === null;
  }

  async admitsVisitors(): Promise<boolean> {
    return (await this.surroundings.serverSettings?.get())?.public_view ?? false;
  }

  /** Null on a path that asks for no credentials. Throws if the request is refused. */
  async admit(request: Request): Promise<Bearer | null> {
    this.refuseForeign(request);
    const [path = ''] = (request.url ?? '/').split('?', 1);
    if (OPEN_PATHS.test(path)) return null;
    try {
      return await this.identify(request);
    } catch (error) {
      // A program whose token is wrong is told so. A browser whose session has ended is anyone's.
      const isNobody =
        error instanceof AmeliaError && error.code === 'UNAUTHORIZED' && tokenIn(request) === null;
      if (isNobody && isOpenToVisitors(request) && (await this.admitsVisitors())) return VISITOR;
      throw error;
    }
  }

  /** Throws if the request has no credentials that hold. */
  async identify(request: Request): Promise<Bearer> {
    const { headers } = request;
    const given = tokenIn(request);
    if (given !== null && this.isOwnToken(given)) return operator(headers);
    if (given !== null && TOKEN_PATTERN.test(given)) return this.holderOf(given);
    if (this.isOpen) return operator(headers);

    const session = given === null ? this.session.read(headers) : null;
    if (!session) throw this.#unauthorized('The token is missing or wrong.');
    this.refuseForged(request);
    return this.holderOf(session);
  }

  /** Those of these tokens that would still be admitted. */
  async standing(tokenIds: readonly string[]): Promise<Set<string>> {
    const live = await this.tokens.among(tokenIds);
    return new Set(live.filter((token) => this.#bearerOf(token)).map(({ id }) => id));
  }

  refuseForeign({ headers }: Request): void {
    const host = URL.parse(`http://${headers.host ?? ''}`);
    // A web page can point a name of its own at 127.0.0.1, but cannot make the browser hide that name.
    if (!host || (this.isOpen && !isLoopback(host))) {
      throw new AmeliaError(
        'FORBIDDEN',
        'This server answers only to localhost. To open it up, use --bind-all.',
      );
    }
    const { origin } = headers;
    if (origin === undefined || origin === this.settings.AMELIA_PUBLIC_URL) return;
    if (URL.parse(origin)?.host !== host.host) {
      throw new AmeliaError('FORBIDDEN', 'Requests from pages of another origin are refused.');
    }
  }

  /** A browser adds the cookie to what any page asks for. It adds the page's origin too, which no page can forge. */
  refuseForged({ method, headers }: Request): void {
    const onlyReads = (method === 'GET' || method === 'HEAD') && !headers.upgrade;
    // With no public URL, the origin has been held against the Host header.
    const ownOrigin = this.settings.AMELIA_PUBLIC_URL ?? headers.origin;
    if (onlyReads || (headers.origin && headers.origin === ownOrigin)) return;
    const where = this.settings.AMELIA_PUBLIC_URL ? ` at ${this.settings.AMELIA_PUBLIC_URL}` : '';
    throw new AmeliaError(
      'FORBIDDEN',
      `A session may do this only from Amelia's own pages${where}. A program sends a token: amelia token create`,
    );
  }

  isOwnToken(given: string): boolean {
    return this.ownToken !== null && timingSafeEqual(digest(given), digest(this.ownToken));
  }

  async holderOf(secret: string): Promise<Bearer> {
    const token = await this.tokens.use(secret, this.ownToken);
    if (!token) throw this.#unauthorized('The token or session has expired, was revoked, or is wrong.');
    const bearer = this.#bearerOf(token);
    if (!bearer) throw this.#unauthorized("The token's owner no longer has a role here.");
    return bearer;
  }

  #bearerOf({ id, kind, name, role, person }: LiveToken): Bearer | null {
    if (!person && kind === 'session') return { ...OPERATOR, groups: [], role, token_id: id };
    if (!person) return { name: `Token ${name}`, ids: [unownedTokenId(id)], groups: [], role, token_id: id };
    const own = roleOf(person, this.settings);
    if (!own) return null;
    const { ids, groups } = person;
    return { name: person.name, ids, groups, role: reaches(own, role) ? role : own, token_id: id };
  }

  #unauthorized(cause: string): AmeliaError {
    const ownToken =
      this.settings.AMELIA_SANDBOX === 'kubernetes'
        ? "the one in the Helm release's token Secret"
        : 'the one that the server printed';
    const wayOut = this.settings.AMELIA_OIDC_ISSUER
      ? `Run \`amelia login\`, set AMELIA_TOKEN, or in a browser open ${SIGN_IN_PATH}.`
      : `Set AMELIA_TOKEN to ${ownToken}, or send it as a bearer token.`;
    return new AmeliaError('UNAUTHORIZED', `${cause} ${wayOut}`);
  }
}

function tokenIn({ headers, url = '/' }: Request): string | null {
  const [, query] = url.split('?', 2);
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? new URLSearchParams(query).get('token');
}

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
