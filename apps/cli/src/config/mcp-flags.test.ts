import { PROFILE_DEFAULTS } from '@amelia/contracts';
import { Command } from 'commander';
import { expect, it } from 'vitest';
import { changesFrom, withProfileSettings } from './profile-flags.ts';

function serversAfter(flags: string[], mcp_servers = []) {
  const command = withProfileSettings(new Command().exitOverride().configureOutput({ writeErr: () => {} }));
  return changesFrom(command.parse(flags, { from: 'user' }), { ...PROFILE_DEFAULTS, mcp_servers })
    .mcp_servers;
}

const DOCS = ['--mcp', 'docs=https://docs.test/mcp'];

it('adds, changes and removes one server, and leaves the others', () => {
  const first = serversAfter(['--mcp-key-env', 'docs=DOCS_KEY', ...DOCS, '--mcp', 'db=MODE=read ./db']);
  const common = { roles: ['developer'], timeout_seconds: 120 };
  const [docs, db] = first;
  expect(docs).toMatchObject({ ...common, url: 'https://docs.test/mcp', api_key_env: 'DOCS_KEY' });
  expect(db).toEqual({ ...common, name: 'db', transport: 'stdio', command: 'MODE=read ./db' });

  expect(serversAfter(['--mcp-roles', 'db=architect, reviewer'], first)).toEqual([
    docs,
    { ...db, roles: ['architect', 'reviewer'] },
  ]);
  expect(serversAfter(['--mcp', 'docs=./docs', '--mcp', 'db='], first)).toEqual([
    { ...db, name: 'docs', command: './docs' },
  ]);
  expect(serversAfter(['--model', 'other'], first)).toBeUndefined();
});

it.each([
  [['--mcp', 'https://docs.test/mcp?a=b'], /NAME=VALUE/],
  [['--mcp', 'my__docs=./docs'], /--mcp: name the server/],
  [['--mcp', 'docs='], /no MCP server "docs"/],
  [['--mcp', 'docs=https://docs.test/mcp?key=secret'], /leave out credentials/],
  [['--mcp', 'docs=wss://docs.test'], /use an address/],
  [['--mcp', 'db=./db', '--mcp-key-env', 'db=DB_KEY'], /given no secret/],
  [[...DOCS, '--mcp-key-env', 'docs=sk-123'], /--mcp-key-env: .*not the key itself/],
  [[...DOCS, '--mcp-key-env', 'docs=GITHUB_TOKEN'], /server's own secrets/],
  [[...DOCS, '--mcp-key-env', 'docs=AMELIA_DATABASE_URL'], /server's own secrets/],
  [[...DOCS, '--mcp-key-header', 'docs=Host'], /--mcp-key-header: /],
  [[...DOCS, '--mcp-roles', 'docs=boss'], /--mcp-roles: /],
  [[...DOCS, '--mcp-timeout', 'docs=soon'], /--mcp-timeout: /],
])('refuses %j', (flags, reason) => {
  expect(() => serversAfter(flags)).toThrow(reason);
});
