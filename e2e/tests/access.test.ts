import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ACCESS_ROLES } from '@amelia/contracts';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { succeeded } from '../support/api.ts';
import { EventSocket } from '../support/event-socket.ts';
import { eventually } from '../support/eventually.ts';
import { PUBLIC_URL } from '../support/oidc/browser.ts';
import { CLIENT } from '../support/oidc/identity-provider.ts';
import { OPERATOR_TOKEN, Team } from '../support/oidc/team.ts';
import { Program } from '../support/program.ts';
import { LEAST_ROLES, UNDOCUMENTED_ROLES } from '../support/route-roles.ts';

const LOGIN = '/api/auth/login?next=/api/auth/me';
const CALLBACK = '/api/auth/callback';
const NO_ID = '00000000-0000-4000-8000-000000000000';

let team, url;
const secrets = [OPERATOR_TOKEN, CLIENT.secret];

beforeAll(async () => {
  team = await Team.start({ AMELIA_TRUSTED_PROXIES: '1' });
  [url] = team.amelia.urlsOf('api');
});
afterAll(() => team?.remove());

const refusal = (status, error) => ({ status, body: { error: expect.stringMatching(error) } });
const shown = async (page) => ({ status: page.status, body: await page.json() });
const socket = (headers, query = '') => EventSocket.open(team.amelia.urlsOf('events')[0], query, headers);
const bearer = ({ secret }) => ({ authorization: `Bearer ${secret}` });
const me = (token) => team.holding(token.secret).get('/auth/me');
const audit = async (query) => succeeded(await team.operator.get(`/audit?${query}`)).entries;

async function tokenFrom(api, wanted = {}) {
  const token = succeeded(await api.post('/tokens', { name: 'A program', ...wanted }));
  secrets.push(token.secret);
  return token;
}

/** A token that soon expires, and its socket. One that a stall outlasts before the handshake gives way to a longer one. */
async function expiringSocket(api, seconds = 4) {
  const token = await tokenFrom(api, { expires_in_seconds: seconds });
  try {
    return { token, client: await socket(bearer(token)) };
  } catch (error) {
    if (Date.now() >= Date.parse(token.expires_at)) return expiringSocket(api, 2 * seconds);
    throw error;
  }
}

describe('signing in', () => {
  it('says so while the provider is away, and goes on taking tokens', async () => {
    team.provider.away = true;
    const page = await team.browser('early', ['members']).visit(LOGIN);
    team.provider.away = false;

    expect(await shown(page)).toMatchObject(refusal(503, /identity provider cannot be used/));
    expect((await team.operator.get('/workflows')).status).toBe(200);
  });

  it("gives the highest role of a person's groups, in a cookie that no script can read", async () => {
    const browser = team.browser('ada', ['staff', 'viewers', 'approvers'], { github_login: 'Ada-L' });

    expect(await shown(await browser.visit(LOGIN))).toMatchObject({
      status: 200,
      body: { name: 'ada', role: 'approver', ids: ['oidc:ada', 'email:ada@example.com', 'github:ada-l'] },
    });
    expect(browser.cookiesSet.at(-1)).toMatch(
      /^__Host-amelia_session=[\w-]+; Max-Age=43200; Path=\/; Expires=[^;]+; HttpOnly; Secure; SameSite=Lax$/,
    );
  });

  it('refuses someone whose groups have no role, and records it', async () => {
    const browser = team.browser('guest', ['staff']);

    expect(await shown(await browser.visit(LOGIN))).toMatchObject(refusal(403, /None of your groups/));
    expect(browser.headers.cookie).toBe('');
    expect(await audit('actor=oidc:guest')).toMatchObject([{ action: 'person.refuse' }]);
  });

  it("passes on the provider's refusal", async () => {
    const page = await team.browser('', []).visit(LOGIN);
    expect(await shown(page)).toMatchObject(refusal(401, /access_denied/));
  });

  it('takes an answer only in the browser that asked, and only once', async () => {
    const [own, other] = [team.browser('own', ['members']), team.browser('other', ['members'])];
    const answer = await own.approach(LOGIN, CALLBACK);
    const pending = own.headers;

    expect(await shown(await other.visit(answer))).toMatchObject(refusal(401, /another browser/));
    await other.approach(LOGIN, CALLBACK);
    expect(await shown(await other.visit(answer))).toMatchObject(refusal(401, /state/));
    expect((await own.visit(answer)).status).toBe(200);
    const again = await team.api(pending).get(`/auth/callback${new URL(answer).search}`);
    expect(again).toMatchObject(refusal(401, /invalid_grant/));
  });

  it.each(['https://elsewhere.test/', '//elsewhere.test', '/\\elsewhere.test', 'javascript:1'])(
    'sends nobody on to %s',
    async (next) => {
      const page = await team.browser('ada', []).visit(`/api/auth/login?next=${encodeURIComponent(next)}`);
      expect(await shown(page)).toMatchObject(refusal(400, /a path on this server/));
    },
  );

  it("lets a session change things, or open a socket, only from Amelia's own pages", async () => {
    const { api, headers } = await team.signIn('root', ['admins']);
    const { cookie } = headers;
    const change = (from) => from.request('PATCH', '/settings', { max_concurrent: 7 });

    for (const forged of [
      { cookie },
      { cookie, origin: 'https://elsewhere.test' },
      { cookie, origin: 'null' },
    ]) {
      expect((await change(team.api(forged))).status).toBe(403);
      await expect(socket(forged)).rejects.toThrow('403');
    }
    expect((await team.api({ cookie }).get('/settings')).body.max_concurrent).toBe(5);
    expect((await change(api)).body.max_concurrent).toBe(7);
  });

  it('ends the session, and its socket, on signing out', async () => {
    const { api, headers } = await team.signIn('leaver', ['viewers']);
    using client = await socket(headers);
    const closed = once(client.socket, 'close');

    expect((await api.post('/auth/logout')).status).toBe(204);

    expect((await closed)[0]).toBe(1008);
    expect((await api.get('/auth/me')).status).toBe(401);
  });
});

describe('a token', () => {
  it("does no more than its scope, nor than its owner's role", async () => {
    const { api } = await team.signIn('grace', ['approvers']);
    const [reader, decider] = [await tokenFrom(api), await tokenFrom(api, { role: 'approver' })];

    expect((await me(reader)).body).toMatchObject({ name: 'grace', role: 'viewer' });
    expect((await me(decider)).body.role).toBe('approver');
    expect(await api.post('/tokens', { name: 'More', role: 'admin' })).toMatchObject(
      refusal(403, /admin role/),
    );

    await team.signIn('grace', ['members']);
    expect((await me(decider)).body.role).toBe('member');

    using client = await socket(bearer(decider));
    const closed = once(client.socket, 'close');
    await team.browser('grace', []).visit(LOGIN);
    expect(await me(decider)).toMatchObject(refusal(401, /no longer has a role/));
    expect((await closed)[0]).toBe(1008);
  });

  it("of a member sets no agent to work in the server's folders", async () => {
    const holder = team.holding((await tokenFrom(team.operator, { role: 'member' })).secret);
    const request = { kind: 'agent', task: 'Tidy', worktree_path: team.amelia.folder, in_place: {} };

    expect(await holder.post('/runs', request)).toMatchObject(refusal(403, /admin role/));
  });

  it("makes no other, and has no say over its owner's other tokens", async () => {
    const { api } = await team.signIn('alan', ['members']);
    const [one, other] = [await tokenFrom(api, { role: 'member' }), await tokenFrom(api)];
    const holder = team.holding(one.secret);

    expect(await holder.post('/tokens', { name: 'Heir' })).toMatchObject(refusal(403, /cannot make another/));
    expect((await holder.get('/tokens')).body.tokens).toMatchObject([{ id: one.id }]);
    expect((await holder.request('DELETE', `/tokens/${other.id}`)).status).toBe(404);
  });

  it('is shown once, and listed and revoked only by its owner or an admin', async () => {
    const [owner, stranger] = [
      await team.signIn('joan', ['members']),
      await team.signIn('kay', ['approvers']),
    ];
    const token = await tokenFrom(owner.api);
    await me(token);
    const { secret, ...listed } = token;

    expect((await owner.api.get('/tokens')).body.tokens).toEqual([
      expect.objectContaining({ kind: 'session', owner: 'joan' }),
      { ...listed, last_used_at: expect.any(String) },
    ]);
    expect(JSON.stringify(await stranger.api.get('/tokens'))).not.toContain(token.id);
    expect((await stranger.api.get('/tokens?all=true')).status).toBe(403);
    expect((await stranger.api.request('DELETE', `/tokens/${token.id}`)).status).toBe(404);
    expect((await team.operator.request('DELETE', `/tokens/${token.id}`)).status).toBe(204);
    expect((await team.holding(secret).get('/auth/me')).status).toBe(401);
  });

  it('closes its socket when it is revoked or expires, and no other', async () => {
    const { api } = await team.signIn('edsger', ['viewers']);
    const [revoked, kept] = [await tokenFrom(api), await tokenFrom(api)];
    using first = await socket({}, `?token=${revoked.secret}`);
    using second = await socket(bearer(kept));
    const { token: brief, client } = await expiringSocket(api);
    using third = client;
    const closed = Promise.all([first, third].map(async (one) => (await once(one.socket, 'close'))[0]));

    succeeded(await api.request('DELETE', `/tokens/${revoked.id}`));

    expect(await closed).toEqual([1008, 1008]);
    await second.send({ type: 'pong' });
    for (const token of [revoked, brief]) {
      expect(await me(token)).toMatchObject(refusal(401, /expired, was revoked/));
      await expect(socket(bearer(token))).rejects.toThrow('401');
    }
  });

  it('goes with all the others of a person who is revoked', async () => {
    const { api } = await team.signIn('gone', ['members']);
    const token = await tokenFrom(api);
    const { id } = (await team.operator.get('/people')).body.people.find(({ name }) => name === 'gone');

    succeeded(await team.operator.post(`/people/${id}/revoke`));

    expect([(await api.get('/auth/me')).status, (await me(token)).status]).toEqual([401, 401]);
    await team.signIn('gone', ['members']);
    expect((await me(token)).status).toBe(401);
  });

  it.each([
    { expires_in_seconds: 91 * 86_400 },
    { expires_in_seconds: null },
    { name: 'a\0b' },
    { role: 'root' },
  ])('is not made with %j', async (wanted) => {
    expect((await team.operator.post('/tokens', { name: 'A', ...wanted })).status).toBe(400);
  });
});

describe('amelia login', () => {
  const home = (name) => join(team.amelia.folder, name);
  const launch = (name, args, { env, input } = {}) =>
    new Program(args, { env: { HOME: home(name), BROWSER: 'true', ...env }, input });
  const cli = (...command) => launch(...command).ended;
  const pageOf = (login) => eventually('the address', () => /^https:\S+\n/m.exec(login.stderr)?.[0].trim());

  it('signs in through the browser, keeps a token for that server alone, and revokes it again', async () => {
    const login = launch('barbara', ['login', url]);
    const page = await team.browser('barbara', ['admins']).visit(await pageOf(login));

    expect(await page.text()).toMatch(/You are signed in/);
    expect(await login.ended).toMatchObject({
      status: 0,
      stdout: `Signed in to ${url} as barbara (admin).\n`,
    });
    const file = join(home('barbara'), '.amelia', 'login.json');
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const { token: secret } = JSON.parse(readFileSync(file, 'utf8'));
    secrets.push(secret);

    const otherName = { AMELIA_URL: url.replace('127.0.0.1', 'localhost') };
    const [made, changed, elsewhere] = await Promise.all([
      cli('barbara', ['token', 'create', 'CI', '--role', 'member', '--expires', '12h']),
      cli('barbara', ['config', 'server', 'set', 'max_concurrent', '9']),
      cli('barbara', ['whoami'], { env: otherName }),
    ]);
    expect((await me({ secret: made.stdout.trim() })).body).toMatchObject({
      name: 'barbara',
      role: 'member',
    });
    expect(changed.status).toBe(0);
    expect(elsewhere).toMatchObject({ status: 1, stderr: expect.stringContaining('amelia login') });

    const listings = [
      ['audit', '--action', 'settings', '--limit', '1'],
      ['token', 'list'],
      ['people', 'list'],
    ];
    expect(
      (await Promise.all(listings.map((args) => cli('barbara', args)))).map(({ stdout }) => stdout),
    ).toEqual([
      expect.stringMatching(
        /barbara \(oidc:barbara\) +127.0.0.1 +settings.update +server +{"max_concurrent":9}/,
      ),
      expect.stringMatching(/CI +api +barbara +member/),
      expect.stringMatching(/barbara +admin/),
    ]);

    expect((await cli('barbara', ['logout'])).status).toBe(0);
    expect((await me({ secret })).status).toBe(401);
  });

  it('takes a pasted token, and keeps none that is wrong', async () => {
    const { secret } = await tokenFrom(team.operator, { name: 'Nightly' });
    const login = (input) => cli('robot', ['login', url, '--with-token'], { input });

    expect((await login('wrong\n')).status).toBe(1);
    expect((await cli('robot', ['logout'])).stdout).toBe('You are not signed in.\n');
    expect((await login(`${secret}\n`)).stdout).toMatch(/as Token Nightly \(viewer\)/);
  });

  it('takes a code from a browser on another machine', async () => {
    const login = launch('remote', ['login', url, '--no-browser'], { input: null });
    const page = await team.browser('remote', ['members']).visit(await pageOf(login));
    login.child.stdin.end(`${(await page.text()).trim().split('\n').at(-1)}\n`);

    expect(await login.ended).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('remote (member)'),
    });
  });

  it('gives a token for a code only once, and only with its verifier', async () => {
    const verifier = 'v'.repeat(43);
    const challenge = createHash('sha256').update(verifier).digest('base64url');
    const browser = team.browser('niklaus', ['members']);
    const newCode = async () =>
      (await (await browser.visit(`/api/auth/login?challenge=${challenge}`)).text())
        .trim()
        .split('\n')
        .at(-1);
    const exchange = async (body) => (await team.api().post('/auth/exchange', body)).status;

    expect(await exchange({ code: await newCode(), verifier: 'w'.repeat(43) })).toBe(401);
    const code = await newCode();
    expect([await exchange({ code, verifier }), await exchange({ code, verifier })]).toEqual([201, 401]);
    expect(browser.headers.cookie).toBe('');
  });
});

describe('the audit log', () => {
  it("has each change of a profile, with the client's address and without its commands", async () => {
    const { headers } = await team.signIn('root', ['admins']);
    // The first address is the client's own word, and the last the proxy's.
    const api = team.api({
      ...headers,
      'x-forwarded-for': '192.0.2.1, 198.51.100.7',
      'x-amelia-actor': 'Else',
    });
    succeeded(await api.post('/profiles', { name: 'kept', model: 'm', test_command: 'KEY=hush npm test' }));
    succeeded(await api.request('PATCH', '/profiles/kept', { base_url: 'http://127.0.0.1:1/v1' }));
    expect((await api.request('PATCH', '/profiles/kept', { model: null })).status).toBe(400);
    succeeded(await api.request('DELETE', '/profiles/kept'));

    const actor = { name: 'root', via: 'api', address: '198.51.100.7', token_id: expect.any(String) };
    expect(await audit('target=kept')).toMatchObject([
      { action: 'profile.delete', actor },
      { action: 'profile.update', actor, details: { base_url: 'http://127.0.0.1:1/v1' } },
      { action: 'profile.create', actor, details: { model: 'm', test_command: '(set)' } },
    ]);
    const { cursor } = (await team.operator.get('/audit?target=kept&limit=2')).body;
    expect(await audit(`target=kept&cursor=${cursor}`)).toMatchObject([{ action: 'profile.create' }]);
  });

  it("holds no secret, and nor does the server's log", async () => {
    await tokenFrom(team.operator);
    const { processes, dataDirectory } = team.amelia;
    const logs =
      processes.length > 1
        ? processes.map(({ program }) => program.stdout)
        : readFileSync(join(dataDirectory, 'logs', 'server.log'), 'utf8');
    const written = JSON.stringify([logs, await audit('limit=1000')]);

    expect(written).toContain('token.create');
    expect(secrets.filter((secret) => written.includes(secret))).toEqual([]);
  });
});

describe('every route', () => {
  const callers = [];
  beforeAll(async () => {
    for (const role of ACCESS_ROLES) {
      const { api, headers } = await team.signIn(`a-${role}`, [`${role}s`]);
      const token = await tokenFrom(api, { role });
      callers.push({ name: `${role}'s session`, role, headers });
      callers.push({ name: `${role}'s token`, role, headers: bearer(token) });
    }
    callers.push({ name: 'AMELIA_TOKEN', role: 'admin', headers: bearer({ secret: OPERATOR_TOKEN }) });
    callers.push({ name: 'nobody', role: null, headers: {} });
    callers.push({
      name: 'a wrong token',
      role: null,
      headers: bearer({ secret: `amelia_${'x'.repeat(43)}` }),
    });
    callers.push({
      name: 'a wrong cookie',
      role: null,
      headers: { cookie: '__Host-amelia_session=x', origin: PUBLIC_URL },
    });
  });

  it('of the OpenAPI document has its least role in the table, and the table has no other', async () => {
    const { paths } = succeeded(await team.api().get('/docs-json'));
    const documented = Object.entries(paths).flatMap(([path, operations]) =>
      Object.entries(operations).map(([method, one]) => [
        `${method.toUpperCase()} ${path}`,
        one['x-least-role'],
      ]),
    );
    expect(Object.fromEntries(documented)).toEqual(LEAST_ROLES);
  });

  it('of the WebSocket is open to each role, and to nobody else', async () => {
    for (const { role, headers } of callers) {
      if (role) (await socket(headers)).socket.terminate();
      else await expect(socket(headers)).rejects.toThrow('401');
    }
  });

  // Signing out comes last, since it ends these callers' sessions.
  const last = ['POST /api/auth/logout', 'DELETE /api/auth/session'];
  const routes = Object.entries({ ...UNDOCUMENTED_ROLES, ...LEAST_ROLES });
  it.each(routes.toSorted(([a], [b]) => last.indexOf(a) - last.indexOf(b)))(
    '%s is for %s',
    async (route, least) => {
      const [method, path] = route.replace(/\{\w+\}/g, NO_ID).split(' ');
      const verdictOn = async ({ headers }) => {
        // No route takes this body, so one that lets the caller in changes nothing.
        const body = method === 'GET' ? undefined : '[]';
        const answer = await fetch(url + path, { method, headers, body, redirect: 'manual' });
        const text = await answer.text();
        expect(answer.status, text).toBeLessThan(500);
        // An open route has refusals of its own, such as for a signature, but none that asks for a token.
        const refused =
          [401, 403].includes(answer.status) && (least !== 'public' || text.includes('AMELIA_TOKEN'));
        return refused ? answer.status : 'let in';
      };
      const dueTo = ({ role }) => {
        if (least === 'public') return 'let in';
        if (!role) return 401;
        return ACCESS_ROLES.indexOf(role) >= ACCESS_ROLES.indexOf(least) ? 'let in' : 403;
      };

      const verdicts = await Promise.all(
        callers.map(async (caller) => [caller.name, await verdictOn(caller)]),
      );

      expect(verdicts).toEqual(callers.map((caller) => [caller.name, dueTo(caller)]));
    },
  );
});

it('ends the sessions that were made with AMELIA_TOKEN when that changes, and no others', async () => {
  const signedIn = await fetch(`${url}/api/auth/session`, {
    method: 'POST',
    headers: { origin: PUBLIC_URL, 'content-type': 'application/json' },
    body: JSON.stringify({ token: OPERATOR_TOKEN }),
  });
  const operator = team.api({ cookie: signedIn.headers.get('set-cookie').split(';')[0] });
  const { api: person } = await team.signIn('stays', ['members']);
  const statuses = () =>
    Promise.all([operator, person].map(async (api) => (await api.get('/auth/me')).status));
  expect(await statuses()).toEqual([200, 200]);

  const apis = team.amelia.running('api');
  await team.amelia.stop('SIGTERM', apis);
  team.amelia.env.AMELIA_TOKEN = 'the-next-token-of-the-operator';
  await team.amelia.start(apis);

  expect(await statuses()).toEqual([401, 200]);
});
