import { readEnvironment } from '@amelia/contracts';
import { Access } from '@amelia/service';
import { describe, expect, it } from 'vitest';
import { identityFrom } from './claims.ts';
import { IdentityProvider } from './identity-provider.ts';

describe("a provider's claims", () => {
  const identity = (claims, variables = {}) =>
    identityFrom({ sub: 'S1', ...claims }, readEnvironment(variables));

  it('give an address as an id only if it is verified', () => {
    expect(identity({ email: 'A@example.com', email_verified: true }).ids).toEqual([
      'oidc:S1',
      'email:a@example.com',
    ]);
    expect(identity({ email: 'a@example.com', email_verified: false }).ids).toEqual(['oidc:S1']);
    expect(identity({ email: 'a@example.com' })).toMatchObject({ name: 'a@example.com', ids: ['oidc:S1'] });
  });

  it('link the accounts that the named claims hold, and no others', () => {
    const claims = { login: 'octocat', account: '712020:abc' };
    const named = { AMELIA_OIDC_GITHUB_CLAIM: 'login', AMELIA_OIDC_JIRA_CLAIM: 'account' };
    expect(identity(claims, named).ids).toEqual(['oidc:S1', 'github:octocat', 'jira:712020:abc']);
    expect(identity(claims).ids).toEqual(['oidc:S1']);
  });

  it.each([
    ['groups', { groups: 'one' }, ['one']],
    ['groups', { groups: ['one', 2, null, 'ad\0mins'] }, ['one']],
    ['realm_access.roles', { realm_access: { roles: ['one'] } }, ['one']],
    ['realm_access.roles', { realm_access: null }, []],
    ['https://example.com/groups', { 'https://example.com/groups': ['one'] }, ['one']],
  ])('have groups in %s of %j', (AMELIA_OIDC_GROUPS_CLAIM, claims, groups) => {
    expect(identity(claims, { AMELIA_OIDC_GROUPS_CLAIM }).groups).toEqual(groups);
  });
});

describe('a server does not start', () => {
  const whole = {
    AMELIA_PUBLIC_URL: 'https://amelia.example.com/',
    AMELIA_OIDC_ISSUER: 'https://login.example.com',
    AMELIA_OIDC_CLIENT_ID: 'amelia',
    AMELIA_OIDC_ADMIN_GROUPS: 'sre',
  };
  const start = (changes, token = 'secret') =>
    new IdentityProvider(new Access(token, readEnvironment({ ...whole, ...changes })));

  it.each([
    ...Object.keys(whole).map((name) => [name, '']),
    ['AMELIA_PUBLIC_URL', 'http://amelia.example.com'],
    ['AMELIA_PUBLIC_URL', 'https://example.com/amelia'],
    ['AMELIA_OIDC_ISSUER', 'http://login.example.com'],
  ])('with %s=%s', (name, value) => expect(() => start({ [name]: value })).toThrow(name));

  it('with a sign-in that nobody would be asked for', () => {
    expect(start({}).client.publicUrl).toBe('https://amelia.example.com');
    expect(() => start({}, null)).toThrow('--bind-all');
  });
});
