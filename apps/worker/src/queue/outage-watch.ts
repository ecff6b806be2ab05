import type { DatabaseClock } from '@amelia/store';

/** The clock is read every second, so a shorter gap says nothing. */
const SHORTEST_OUTAGE_MS = 2_000;

/**
 * Nobody can renew a lease while the database is away, so one that ran out then does not show a dead worker.
 * An outage shows as a gap between readings of the database's clock, be it a restart, a failover or a sleeping laptop.
 */
export class OutageWatch {
  #lastReadingMs: number | undefined;
  #lastOutageMs = 0;

  constructor(private readonly leaseMs: number) {}

  /** Takes the next reading. True if the database has been there for a whole lease. */
  couldLeasesBeRenewed({ now, started }: DatabaseClock): boolean {
    const nowMs = now.getTime();
    const gapMs = nowMs - (this.#lastReadingMs ?? nowMs);
    this.#lastReadingMs = nowMs;
    if (gapMs > Math.max(SHORTEST_OUTAGE_MS, this.leaseMs / 2)) this.#lastOutageMs = nowMs;
    return nowMs - Math.max(this.#lastOutageMs, started.getTime()) >= this.leaseMs;
  }
}
