import { expect, it, vi } from 'vitest';
import { SandboxRuns } from './sandbox-runs.ts';

const never = new Promise(() => {});

/** A job whose worker is told to stop while it removes the job's sandbox. */
function stoppedWhileRemoving({ result = never, exited = never }) {
  const worker = new AbortController();
  const stop = () => Promise.resolve(worker.abort(new Error('The worker is stopping.')));
  const start = vi.fn(() => Promise.resolve({ exited, stop }));
  const environment = { AMELIA_ALLOW_HOSTS: [], AMELIA_REGISTRY_CREDENTIALS: [] };
  const options = { sandboxes: { start }, environment };
  const runs = new SandboxRuns({}, { add: vi.fn() }, {}, options, { warn: vi.fn() });
  const ending = runs.result({
    run: { profile: { allow_hosts: [] } },
    job: { role: 'reviewer', assignment: {} },
    host: { result, stepsStored: 0 },
    signal: worker.signal,
  });
  return { ending, start };
}

it('keeps the result of a job whose sandbox is gone by the time its worker stops', async () => {
  const { ending } = stoppedWhileRemoving({ result: Promise.resolve({ outcome: 'tests_failed' }) });

  expect(await ending).toEqual({ outcome: 'tests_failed' });
});

it('leaves the replacing of a lost sandbox to the next worker', async () => {
  const { ending, start } = stoppedWhileRemoving({ exited: Promise.resolve('The pod was evicted.') });

  await expect(ending).rejects.toThrow('The worker is stopping.');
  expect(start).toHaveBeenCalledTimes(1);
});
