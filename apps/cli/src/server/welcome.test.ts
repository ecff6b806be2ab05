import { readEnvironment } from '@amelia/contracts';
import { expect, it, vi } from 'vitest';
import { welcome } from './welcome.ts';

// As if `amelia` were on the PATH. The hint for when it is not needs the built program.
vi.mock('node:fs', async (original) => ({ ...(await original()), existsSync: () => true }));

function printed(token, variables, hasPublicView = false) {
  const context = { environment: readEnvironment(variables), data: { root: '/data' } };
  return welcome({
    context,
    listening: { host: '0.0.0.0' },
    port: 8420,
    token,
    profile: null,
    hasPublicView,
  }).join('\n');
}

it('prints a token that the server made up, and never one that it was given', () => {
  expect(printed('made-up', {})).toContain(':8420/?token=made-up');
  const text = printed('supplied', { AMELIA_TOKEN: 'supplied' });
  expect(text).toContain('open to the network');
  expect(text).not.toContain('supplied');
});

it('sends a browser to the public address, since it can sign in at no other', () => {
  const text = printed('made-up', { AMELIA_PUBLIC_URL: 'https://amelia.example.com' });
  expect(text).toMatch(
    /ready at \S+\?token=made-up\n +Sign in at +https:\/\/amelia\.example\.com\/\?token=made-up\n/,
  );
});

it('says so if visitors need no token', () => {
  expect(printed('made-up', {}, true)).toContain('can read every run with no token');
  expect(printed('made-up', {})).not.toContain('Visitors');
});
