import { PROFILE_DEFAULTS } from '@amelia/contracts';
import { Command } from 'commander';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { changesFrom, withProfileSettings } from './profile-flags.ts';

function changes(args: string[], current = {}) {
  const command = withProfileSettings(new Command().exitOverride().configureOutput({ writeErr: () => {} }));
  return changesFrom(command.parse(args, { from: 'user' }), { ...PROFILE_DEFAULTS, ...current });
}

it('changes the thinking of the roles that are named, and of no other', () => {
  const args = ['--thinking', 'low', '--thinking', 'developer=2048', '--thinking', 'critic='];

  expect(changes(args, { thinking: { architect: 'high', critic: 'off' } })).toEqual({
    thinking: { all: 'low', architect: 'high', developer: 2_048 },
  });
});

it("replaces a role's fallbacks with those given, in order", () => {
  const old = [{ driver: 'openai', model: 'old' }];
  const args = ['developer=api:acme/m:free', 'developer=vertex:claude@1', 'reviewer=none', ''];

  expect(
    changes(
      args.flatMap((value) => ['--fallback', value]),
      { fallbacks: { all: old, developer: old, architect: old } },
    ),
  ).toEqual({
    fallbacks: {
      architect: old,
      developer: [
        { driver: 'api', model: 'acme/m:free' },
        { driver: 'vertex', model: 'claude@1' },
      ],
      reviewer: [],
    },
  });
});

it.each([
  ['--thinking', 'lots', /--thinking: use off, low, medium, high, or a number of tokens from 1024/],
  ['--thinking', '100', /--thinking: use off/],
  ['--thinking', 'coder=low', /The roles are architect/],
  ['--fallback', 'gpt-5', /Write it as \[ROLE=\]DRIVER:MODEL/],
  ['--fallback', 'claude:opus', /--fallback: a fallback's driver is one of api, openai/],
  ['--role', 'api:gpt-5', /Write it as ROLE=DRIVER:MODEL/],
])('refuses %s %s with the way out', (flag, value, message) => {
  expect(() => changes([flag, value])).toThrow(message);
});

it("keeps a model's name whole, whatever signs it has", async () => {
  const property = fc.property(fc.stringMatching(/^[a-z][\w/:=@.-]*$/), (model) => {
    expect(changes(['--role', `reviewer=api:${model}`, '--fallback', `api:${model}`])).toMatchObject({
      roles: { reviewer: { driver: 'api', model } },
      fallbacks: { all: [{ driver: 'api', model }] },
    });
  });
  await fc.assert(property, { seed: 8, numRuns: 30 });
});
