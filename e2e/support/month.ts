import { setTimeout as sleep } from 'node:timers/promises';

const MARGIN_MS = 2 * 60_000;

/** A monthly budget begins anew at midnight UTC. In the last minutes before that, this waits for the new month. */
export async function clearOfMonthsEnd(): Promise<void> {
  const now = new Date();
  const leftMs = Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1) - now.getTime();
  if (leftMs < MARGIN_MS) await sleep(leftMs);
}
