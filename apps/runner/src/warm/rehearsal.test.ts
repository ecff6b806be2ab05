import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { JobClient } from '../proxy/job-client.ts';
import { rehearse } from './rehearsal.ts';

it("gets as far as a Developer's prompt, and leaves no file", async () => {
  const folder = await mkdtemp(join(tmpdir(), 'rehearsal-test-'));
  vi.stubEnv('TMPDIR', folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    return rm(folder, { recursive: true });
  });
  const append = vi.spyOn(JobClient.prototype, 'append');

  await rehearse(AbortSignal.abort());

  expect(append.mock.calls).toMatchObject([
    [
      {
        entries: [
          { type: 'prompt', tools: expect.arrayContaining([expect.objectContaining({ name: 'bash' })]) },
        ],
      },
    ],
  ]);
  expect(await readdir(folder)).toEqual([]);
});
