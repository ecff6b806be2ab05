import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ESLint } from 'eslint';
import { execa } from 'execa';
import { beforeAll, expect, it, vi } from 'vitest';

const root = join(import.meta.dirname, '..');

const eslint = new ESLint({
  cwd: root,
  ruleFilter: ({ ruleId }) => ruleId === '@nx/enforce-module-boundaries',
});

beforeAll(async () => {
  const cache = await mkdtemp(join(tmpdir(), 'amelia-nx-'));
  vi.stubEnv('NX_WORKSPACE_DATA_DIRECTORY', cache);
  vi.stubEnv('NX_CACHE_DIRECTORY', cache);
  await execa({ cwd: root, preferLocal: true })`nx show projects`;
  return () => rm(cache, { recursive: true });
});

async function objections(project: string, imported: string) {
  const results = await eslint.lintText(`import '${imported}';\n`, { filePath: `${project}/src/example.ts` });
  return results.flatMap(({ messages }) => messages.map(({ message }) => message));
}

it.each([
  ['apps/api', '@amelia/worker', /type:app|Imports of apps/],
  ['apps/runner', '@amelia/store', /zone:sandbox/],
  ['apps/runner', 'pg', /zone:sandbox/],
])('refuses that %s imports %s', async (project, imported, reason) => {
  expect(await objections(project, imported)).toEqual([expect.stringMatching(reason)]);
});

it('lets an app import the store', async () => {
  expect(await objections('apps/api', '@amelia/store')).toEqual([]);
});
