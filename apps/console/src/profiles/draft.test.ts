import { PROFILE_DEFAULTS, profileChangesSchema, profileSchema } from '@amelia/contracts';
import { expect, it } from 'vitest';
import { changedFields, placeIssue } from '../forms/draft.ts';
import { draftOf, fieldsOf } from './draft.ts';

const FULL = profileSchema.parse({
  ...PROFILE_DEFAULTS,
  model: 'qwen3:32b',
  reuse_setup: false,
  roles: { architect: { driver: 'anthropic', model: 'claude' }, oracle: { driver: 'codex', model: null } },
  thinking: { all: 'low', critic: 2048 },
  fallbacks: {
    all: [
      { driver: 'api', model: 'a/b:free' },
      { driver: 'gemini', model: 'g' },
    ],
    reviewer: [],
  },
  allow_hosts: ['example.com', '*.example.org'],
  mcp_servers: [
    { name: 'db', roles: ['critic'], transport: 'stdio', command: 'serve --x=1, y' },
    { name: 'docs', roles: ['developer'], transport: 'http', url: 'https://example.com/mcp' },
  ],
  resources: { requests: { cpu: '500m', memory: '1Gi' } },
  node_selector: { pool: 'agents', spot: '' },
  tolerations: [{ key: 'gpu', operator: 'Exists', tolerationSeconds: 0 }],
});

const edited = (edits) => ({ ...draftOf(FULL), ...edits });
const changesOf = (draft) => changedFields(fieldsOf(draftOf(FULL)), fieldsOf(draft));

it.each([PROFILE_DEFAULTS, FULL])('a profile passes through its form unchanged (%#)', (profile) => {
  expect(profileSchema.parse(fieldsOf(draftOf(profile)))).toEqual(profile);
});

it('sends only what was edited, with the entries that the form does not show', () => {
  const roles = { ...FULL.roles, architect: { driver: null, model: null }, developer: { model: 'fast' } };
  expect(changesOf(edited({ roles, allow_hosts: '\uFEFFa.com\r\n\r\n b.com, c.com' }))).toEqual({
    roles: { oracle: FULL.roles.oracle, developer: { driver: 'api', model: 'fast' } },
    allow_hosts: ['a.com', 'b.com', 'c.com'],
  });
});

it('sends reuse_setup when it is switched, and not with another edit', () => {
  const sent = (edits) => profileChangesSchema.parse(changesOf(edited(edits)));
  expect(sent({ reuse_setup: true })).toEqual({ reuse_setup: true });
  expect(sent({ max_steps: 7 })).toEqual({ max_steps: 7 });
});

it.each([
  [{ allow_hosts: 'a.com\nhttps://b.com/x' }, 'allow_hosts', /^Entry 2: /],
  [{ fallbacks: { architect: 'gpt' } }, 'fallbacks.architect', /^Entry 1: a fallback's driver/],
  [{ resources: { requests: '', limits: 'memory=4' } }, 'resources.limits', /^memory: .*give it a unit/],
  [{ thinking: { all: 'lots' } }, 'thinking.all', /^Use off, low/],
  [{ mcp_servers: [{ transport: 'stdio', name: 'a', roles: ['agent'] }] }, 'mcp_servers.0.command', /./],
])('puts the complaint about %j at its input', (edits, input, complaint) => {
  const draft = edited(edits);
  const [issue] = profileChangesSchema.safeParse(changesOf(draft)).error.issues;
  expect(placeIssue(draft, issue)).toEqual([input, expect.stringMatching(complaint)]);
});
