import { LIMITS } from '@amelia/contracts';
import { expect, it, vi } from 'vitest';
import { StoredJobHost } from './stored-job-host.ts';

const work = {
  run: { kind: 'workflow' },
  job: { id: 'job', role: 'developer' },
  assignment: { kind: 'plan' },
  lease: {},
  signal: new AbortController().signal,
};

it('makes an event of each retry of a model call, up to the limit', async () => {
  const add = vi.fn();
  const host = new StoredJobHost({ events: { add } }, work, { max_steps: 10 }, 0);

  for (let count = 0; count <= LIMITS.retryEvents; count++)
    host.retrying({ problem: 'No answer.', wait_seconds: 4 });
  await host.finish({ outcome: 'tests_failed' });

  expect(add).toHaveBeenCalledTimes(LIMITS.retryEvents);
  expect(add.mock.lastCall[1]).toMatchObject({
    event_type: 'model_retrying',
    message: 'A model call failed, and is tried again in 4 s: No answer.',
  });
});

it('stores a repeated append once, and refuses an append or a checkpoint that is ahead of the journal', async () => {
  const [append, save] = [vi.fn(), vi.fn()];
  const stores = {
    journal: { append },
    checkpoints: { save },
    messages: { steering: vi.fn() },
    events: { announceGrowth: vi.fn() },
  };
  const host = new StoredJobHost(stores, work, { max_steps: 10 }, 2);
  const entries = [{ type: 'tool_result', call_id: 'c', content: 'ok', is_error: false }];

  await Promise.all([host.append({ at: 2, entries }), host.append({ at: 2, entries })]);
  await host.checkpoint({ journal_length: 3 }, null);

  await expect(host.append({ at: 4, entries })).rejects.toThrow('has 3 entries, not 4');
  await expect(host.checkpoint({ journal_length: 4 }, null)).rejects.toThrow('has 3 entries, not 4');
  expect([append.mock.calls.length, save.mock.calls.length, host.stepsStored]).toEqual([1, 1, 1]);
});

it("gives an adopted runner its job's packs, skills and prepared parts, and no other pack", async () => {
  const stores = {
    checkpoints: { packIdsToResume: () => ['1'], pack: (id) => `git ${id}` },
    briefings: { skillPack: (id) => `skill ${id}` },
    preparation: { part: (number) => `part ${number}` },
  };
  const host = new StoredJobHost(stores, work, { max_steps: 10, skills: [{ pack_id: 'own' }] }, 0);

  const given = await Promise.all(['1', 'own', 'prepared-0'].map((id) => host.pack(id)));

  expect(given).toEqual(['git 1', 'skill own', 'part 0']);
  for (const id of ['2', 'other']) await expect(host.pack(id)).rejects.toThrow('no such pack');
});
