import { readEnvironment } from '@amelia/contracts';
import { describe, expect, it } from 'vitest';
import { Access } from './access.ts';
import { roleOf } from './group-roles.ts';

const READER = `amelia_${'r'.repeat(43)}`;
const tokens = {
  use: async (secret) => (secret === READER ? { id: '1', role: 'viewer', person: null } : null),
};

const verdict = (token, headers, url = '/api/workflows') =>
  new Access(token, readEnvironment({}), tokens).admit({ headers, url, method: 'GET' }).then(
    (bearer) => bearer?.role ?? 'open',
    ({ code }) => code,
  );

describe('on loopback', () => {
  it.each([
    [{ host: 'localhost:8420' }, 'admin'],
    [{ host: '[::1]:8420' }, 'admin'],
    [{ host: '127.0.0.1:8420', origin: 'http://127.0.0.1:8420' }, 'admin'],
    [{ host: 'localhost', authorization: 'Bearer of-another-server' }, 'admin'],
    [{ host: 'localhost', cookie: 'amelia_session=stale' }, 'admin'],
    [{ host: 'localhost', authorization: `Bearer ${READER}` }, 'viewer'],
    [{}, 'FORBIDDEN'],
    [{ host: 'example.com:8420', origin: 'http://example.com:8420' }, 'FORBIDDEN'],
    [{ host: 'localhost.example.com' }, 'FORBIDDEN'],
    [{ host: 'localhost:8420', origin: 'https://example.com' }, 'FORBIDDEN'],
    [{ host: 'localhost:8420', origin: 'http://localhost:3000' }, 'FORBIDDEN'],
    [{ host: 'localhost:8420', origin: 'null' }, 'FORBIDDEN'],
  ])('%j is %s', async (headers, expected) => expect(await verdict(null, headers)).toBe(expected));
});

describe('on every interface', () => {
  const host = 'amelia.example.com';

  it.each([
    ['local', 'the server printed'],
    ['kubernetes', "release's token Secret"],
  ])('a server with the %s sandbox says where its token is', async (AMELIA_SANDBOX, place) => {
    const access = new Access('secret', readEnvironment({ AMELIA_SANDBOX }), tokens);
    await expect(access.admit({ headers: { host }, url: '/api/workflows' })).rejects.toThrow(place);
  });

  it.each([
    [{ host, authorization: 'Bearer secret' }, '/api/workflows', 'admin'],
    [{ host }, '/api/ws/events?since=1&token=secret', 'admin'],
    [{ host, cookie: `theme=dark; amelia_session=${READER}` }, '/api/workflows', 'viewer'],
    [{ host }, '/api/health/ready', 'open'],
    [{ host }, '/api/docs-json', 'open'],
    [{ host }, '/api/health', 'UNAUTHORIZED'],
    [{ host }, '/api/workflows?next=/api/docs', 'UNAUTHORIZED'],
    [{ host: 'localhost' }, '/api/workflows', 'UNAUTHORIZED'],
    [{ host, authorization: 'Bearer secre' }, '/api/workflows', 'UNAUTHORIZED'],
    [{ host, authorization: 'Bearer secre', cookie: `amelia_session=${READER}` }, '/', 'UNAUTHORIZED'],
    [{ host, cookie: `not_amelia_session=${READER}` }, '/api/workflows', 'UNAUTHORIZED'],
    [{ host, authorization: 'Bearer secret', origin: 'https://example.org' }, '/api/workflows', 'FORBIDDEN'],
  ])('%j to %s is %s', async (headers, url, expected) =>
    expect(await verdict('secret', headers, url)).toBe(expected),
  );
});

describe("a person's role", () => {
  const issuer = 'https://login.example.com';
  const settings = readEnvironment({
    AMELIA_OIDC_ISSUER: issuer,
    AMELIA_OIDC_ADMIN_GROUPS: 'Platform Team, sre',
    AMELIA_OIDC_VIEWER_GROUPS: '*',
  });

  it.each([
    [{ issuer, groups: ['Platform Team'] }, 'admin'],
    [{ issuer, groups: ['Platform', 'SRE', '*'] }, 'viewer'],
    [{ issuer, groups: [] }, 'viewer'],
    [{ issuer: 'https://former.example.com', groups: ['sre'] }, null],
  ])('of %j is %s', (person, expected) => expect(roleOf(person, settings)).toBe(expected));
});

it('names the public address to a browser that has come by another', () => {
  const settings = readEnvironment({ AMELIA_PUBLIC_URL: 'https://amelia.example.com' });
  const request = { method: 'POST', headers: { host: 'localhost:8420', origin: 'http://localhost:8420' } };
  expect(() => new Access('secret', settings, tokens).refuseForged(request)).toThrow(
    'own pages at https://amelia.example.com',
  );
});
