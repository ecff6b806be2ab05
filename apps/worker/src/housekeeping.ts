import type { WarmPool } from '@amelia/sandbox';
import { Log, Metrics, Routine } from '@amelia/service';
import { Database, Leases, Notifications, PreparedCheckouts, Runs } from '@amelia/store';
import { Injectable } from '@nestjs/common';
import { WorkerOptions } from './worker-options.ts';

const MINUTE_MS = 60_000;
/** Under the 4 s for which an idle connection to the API server is kept, so that a claim finds one open. */
const POOL_MS = 3_000;
/** The job that took a pod starts first, and a burst of jobs is made up for in one go. */
const REFILL_DELAY_MS = 500;
/** A job gets a pod soonest if its worker has already seen that pod ready. */
const FILLING_POOL_MS = 1_000;

@Injectable()
export class Housekeeping {
  #routines: Routine[] = [];

  constructor(
    private readonly database: Database,
    private readonly leases: Leases,
    private readonly runs: Runs,
    private readonly prepared: PreparedCheckouts,
    private readonly notifications: Notifications,
    private readonly options: WorkerOptions,
    private readonly log: Log,
    private readonly metrics: Metrics,
  ) {}

  async start(): Promise<void> {
    const { sandboxes, bases, environment } = this.options;
    const leaseMs = environment.AMELIA_LEASE_SECONDS * 1_000;
    const collector = new Routine('Removing abandoned sandboxes', leaseMs, this.log, () =>
      sandboxes.collect(this.leases),
    );
    this.#routines = [
      collector,
      new Routine('Removing prepared checkouts', MINUTE_MS, this.log, () => this.prepared.prune()),
      new Routine('Removing unused copies of repositories', 60 * MINUTE_MS, this.log, async () =>
        bases.prune(await this.runs.basesInUse()),
      ),
      // Not at once, which would hold up the first requests.
      new Routine('Tidying the database', 15 * MINUTE_MS, this.log, () => this.database.maintain(), {
        firstAfterMs: MINUTE_MS,
      }),
    ];
    if (sandboxes.pool) this.#routines.push(this.#tend(sandboxes.pool));
    // For the pod of a job that is cancelled between two workers.
    await this.notifications.listen('amelia_cancels', () => collector.wake());
  }

  async stop(): Promise<void> {
    await Promise.all(this.#routines.map((routine) => routine.stop()));
  }

  #tend(pool: WarmPool): Routine {
    const routine = new Routine('Filling the warm pool', POOL_MS, this.log, async () => {
      const { ready, isFilling } = await pool.tend();
      this.metrics.warmPodsSeen(ready);
      if (isFilling) routine.wakeWithin(FILLING_POOL_MS);
    });
    pool.onDemand = (outcome) => {
      this.metrics.warmPodWanted(outcome);
      if (outcome === 'hit') routine.wakeWithin(REFILL_DELAY_MS);
    };
    return routine;
  }
}
