import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { runnablePlan } from './runnable-plan.ts';

it.each([
  ['2.34.1', [undefined, undefined]],
  ['2.39.5 (Apple Git-154)', [[], []]],
  ['2.100.0', [[], []]],
])('with git %s, gives independent tasks the dependencies %j', async (version, dependencies) => {
  const bin = mkdtempSync(join(tmpdir(), 'amelia-git-'));
  onTestFinished(() => rmSync(bin, { recursive: true }));
  writeFileSync(join(bin, 'git'), `#!/bin/sh\necho 'git version ${version}'`, { mode: 0o755 });
  vi.stubEnv('PATH', bin);
  const tasks = ['A', 'B'].map((title) => ({ title, description: 'Do it', files: [], depends_on: [] }));

  const plan = await runnablePlan({ goal: 'Goal', tasks });

  expect(plan.tasks.map(({ depends_on }) => depends_on)).toEqual(dependencies);
});
