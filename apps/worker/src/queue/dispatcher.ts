import { Log, Routine } from '@amelia/service';
import { Database, Leases, Notifications, Outbox, Queues } from '@amelia/store';
import { Injectable } from '@nestjs/common';
import { queuesOf, WorkerOptions } from '../worker-options.ts';
import { OutageWatch } from './outage-watch.ts';

const RECONCILE_MS = 1_000;
/** Long enough for a ticket that is on its way to be claimed. */
const UNCLAIMED_SECONDS = 2;

/** Keeps the queues in step with the jobs that PostgreSQL says are owed. */
@Injectable()
export class Dispatcher {
  #routines: Routine[] = [];

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
    private readonly leases: Leases,
    private readonly queues: Queues,
    private readonly notifications: Notifications,
    private readonly options: WorkerOptions,
    private readonly log: Log,
  ) {}

  async start(): Promise<void> {
    // Only one process at a time has the embedded database, so whoever held a lease is dead.
    if (this.database.kind === 'embedded') await this.leases.requeueAll();

    const relay = new Routine('Queueing jobs', 60_000, this.log, () => this.#relay());
    const reconciler = new Routine('Looking for lost jobs', RECONCILE_MS, this.log, async () => {
      await this.#reconcile();
      relay.wake();
    });
    const watch = new OutageWatch(this.options.environment.AMELIA_LEASE_SECONDS * 1_000);
    const reaper = new Routine('Looking for expired leases', RECONCILE_MS, this.log, async () => {
      const clock = await this.leases.clock();
      if (watch.couldLeasesBeRenewed(clock)) await this.leases.requeueExpired(clock.now);
    });
    this.#routines = [relay, reconciler, reaper];
    await this.notifications.listen('amelia_jobs', () => relay.wake());
  }

  async stop(): Promise<void> {
    await Promise.all(this.#routines.map((routine) => routine.stop()));
  }

  async #relay(): Promise<void> {
    for (const dispatch of await this.outbox.take(queuesOf(this.options))) await this.queues.send(dispatch);
  }

  /** Puts back in the outbox the jobs whose ticket is lost. */
  async #reconcile(): Promise<void> {
    for (const dispatch of await this.outbox.unclaimed(queuesOf(this.options), UNCLAIMED_SECONDS)) {
      if (!(await this.queues.isWaiting(dispatch))) await this.outbox.putBack(dispatch);
    }
  }
}
