import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 180_000;

/** Looking takes the processor from what is awaited, so each pause is a share of the wait so far. */
export interface Pace {
  share: number;
  leastMs: number;
  mostMs: number;
}

const BRISK: Pace = { share: 1 / 6, leastMs: 50, mostMs: 500 };

/** The first answer that is not false, null or undefined. */
export async function eventually<T>(
  awaited: string,
  look: () => T | Promise<T>,
  patienceMs = PATIENCE_MS,
  pace = BRISK,
): Promise<Exclude<T, false | null | undefined>> {
  const startedAt = Date.now();
  const waitedMs = (): number => Date.now() - startedAt;
  for (;;) {
    // Only a look that begins when the time is over ends the wait, since this process may have been the one to stall.
    const isLast = waitedMs() >= patienceMs;
    const seen = await look();
    if (seen !== false && seen != null) return seen as Exclude<T, false | null | undefined>;
    if (isLast) throw new Error(`Gave up waiting for ${awaited}`);
    await sleep(pauseAfter(waitedMs(), pace));
  }
}

function pauseAfter(waitedMs: number, { share, leastMs, mostMs }: Pace): number {
  return Math.min(Math.max(waitedMs * share, leastMs), mostMs);
}

/** A process that has ended but was not yet reaped counts as gone. */
export function isRunning(pid: number): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^[^Z\s]/.test(stdout.trim());
}
