import type { Agent } from 'node:https';
import type { Readable } from 'node:stream';
import { buffer, json } from 'node:stream/consumers';
import {
  ACTOR_HEADER,
  AmeliaError,
  errorBodySchema,
  EVENTS_SOCKET_PATH,
  messageOf,
  type ServerFacts,
  serverFactsSchema,
} from '@amelia/contracts';
import type { z } from 'zod';
import type { Context } from '../context.ts';
import { type Answer, exchange } from './exchange.ts';
import { pinnedAgent } from './pinned.ts';
import { baseUrl, serverOf } from './server-choice.ts';
import { userName } from './user-name.ts';

const REQUEST_TIMEOUT_MS = 120_000;
const UNKNOWN_AUTHORITY = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/;

export type Query = Record<string, string | number | undefined>;

interface Way {
  eventsUrl?: string;
  remote?: boolean;
  /** The only one to trust, in place of the system's authorities. */
  certificate?: string;
}

export class ServerUnreachable extends AmeliaError {
  constructor(url: string, cause: unknown, remote: boolean) {
    const code = String((cause as NodeJS.ErrnoException | undefined)?.code);
    const problem =
      code === 'ECONNREFUSED'
        ? `No server is running at ${url}`
        : `The server at ${url} cannot be reached (${messageOf(cause)})`;
    const wayOut = remote
      ? 'Check the address, and that the server is up.'
      : 'Start one with `amelia dev`, or set AMELIA_URL.';
    const trust = 'To trust its certificate, set NODE_EXTRA_CA_CERTS to the file of its authority.';
    super('UNAVAILABLE', `${problem}. ${UNKNOWN_AUTHORITY.test(code) ? trust : wayOut}`);
  }
}

export class ApiClient {
  readonly headers: Record<string, string>;
  /** For a server whose certificate is pinned. */
  readonly agent: Promise<Agent> | undefined;
  readonly #url: string;
  readonly #eventsUrl: string;
  readonly #remote: boolean;

  constructor(url: string, token: string | null, { eventsUrl = url, remote = true, certificate }: Way = {}) {
    this.agent = certificate ? pinnedAgent(certificate) : undefined;
    this.#remote = remote;
    this.#url = baseUrl(url);
    this.#eventsUrl = baseUrl(eventsUrl);
    this.headers = {
      [ACTOR_HEADER]: encodeURIComponent(userName()),
      ...(token && { authorization: `Bearer ${token}` }),
    };
  }

  static for(context: Context): ApiClient {
    const { url, token, ...way } = serverOf(context);
    return new ApiClient(url, token, { eventsUrl: context.environment.AMELIA_EVENTS_URL, ...way });
  }

  get<T>(schema: z.ZodType<T>, path: string, query: Query = {}): Promise<T> {
    return this.send(schema, 'GET', `${path}?${queryString(query)}`);
  }

  async send<T>(
    schema: z.ZodType<T>,
    method: string,
    path: string,
    body?: object,
    timeoutMs?: number,
  ): Promise<T> {
    return this.#read(schema, await this.#request(method, path, body, timeoutMs));
  }

  /** For an answer that is no JSON, or has no body. */
  async bytes(method: string, path: string): Promise<Buffer> {
    return buffer((await this.#request(method, path)).body);
  }

  async stream(path: string, timeoutMs: number): Promise<Readable> {
    return (await this.#request('GET', path, undefined, timeoutMs)).body;
  }

  upload<T>(schema: z.ZodType<T>, path: string, query: Query, bytes: Uint8Array): Promise<T> {
    return this.send(schema, 'POST', `${path}?${queryString(query)}`, bytes);
  }

  async #request(
    method: string,
    path: string,
    body?: object,
    timeoutMs = REQUEST_TIMEOUT_MS,
  ): Promise<Answer> {
    const isFile = body instanceof Uint8Array;
    const outgoing = {
      method,
      headers: { ...this.headers, 'content-type': isFile ? 'application/octet-stream' : 'application/json' },
      body: isFile ? body : body && JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
    };
    const answer = await exchange(`${this.#url}/api${path}`, outgoing, await this.agent).catch(
      (error: Error) => {
        throw new ServerUnreachable(this.#url, error.cause ?? error, this.#remote);
      },
    );
    if (answer.status < 300) return answer;
    const { code, error, details } = await this.#read(errorBodySchema, answer);
    throw new AmeliaError(code, error, details);
  }

  server(): Promise<ServerFacts> {
    return this.get(serverFactsSchema, '/server');
  }

  socketUrl(query: Query): string {
    return `${this.#eventsUrl.replace(/^http/, 'ws')}${EVENTS_SOCKET_PATH}?${queryString(query)}`;
  }

  async #read<T>(schema: z.ZodType<T>, { status, body }: Answer): Promise<T> {
    // A command reads too few answers to pay for compiling their parsers.
    const parsed = schema.safeParse(await json(body).catch(() => undefined), { jitless: true });
    if (parsed.success) return parsed.data;
    throw new AmeliaError(
      'UNAVAILABLE',
      `${this.#url} did not answer as Amelia does (HTTP ${status}). Check AMELIA_URL and the server's version.`,
    );
  }
}

function queryString(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, `${value}`]],
  );
  return new URLSearchParams(given as [string, string][]).toString();
}
