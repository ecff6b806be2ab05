import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 180_000;
const PAUSE_MS = { least: 50, most: 500 };

/** The first answer that is not false, null or undefined. */
export async function eventually<T>(
  awaited: string,
  look: () => T | Promise<T>,
  patienceMs = PATIENCE_MS,
): Promise<Exclude<T, false | null | undefined>> {
  const startedAt = Date.now();
  const waitedMs = (): number => Date.now() - startedAt;
  for (; waitedMs() < patienceMs; await sleep(pauseAfter(waitedMs()))) {
    const seen = await look();
    if (seen !== false && seen != null) return seen as Exclude<T, false | null | undefined>;
  }
  throw new Error(`Gave up waiting for ${awaited}`);
}

/** Looking takes the processor from what is awaited, so a long wait looks seldom. */
function pauseAfter(waitedMs: number): number {
  return Math.min(Math.max(waitedMs / 6, PAUSE_MS.least), PAUSE_MS.most);
}

/** A process that has ended but was not yet reaped counts as gone. */
export function isRunning(pid: number): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^[^Z\s]/.test(stdout.trim());
}
