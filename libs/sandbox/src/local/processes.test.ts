import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import { MARKER_VARIABLE } from './process-table.ts';
import { endProcesses } from './processes.ts';

it("ends a sandbox's processes however long it takes to find them", async () => {
  const marker = randomUUID();
  const env = { PATH: process.env.PATH, [MARKER_VARIABLE]: marker };
  const child = spawn('sleep', ['600'], { env, detached: true });
  const exited = once(child, 'exit');
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => {
    vi.useRealTimers();
    child.kill('SIGKILL');
  });

  const ending = endProcesses(marker);
  vi.setSystemTime(Date.now() + 60_000);
  await ending;

  expect(await exited).toEqual([null, 'SIGKILL']);
});
