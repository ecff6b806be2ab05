import { Log, Routine } from '@amelia/service';
import { Retention, Settings } from '@amelia/store';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';

const HOUR_MS = 60 * 60_000;
const RUNS_AT_A_TIME = 20;

/** Holds the store to the setting `retention_days`. */
@Injectable()
export class RecordPruner implements OnModuleDestroy {
  #routine: Routine | undefined;

  constructor(
    private readonly retention: Retention,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {}

  begin(): void {
    this.#routine = new Routine('Removing old records', HOUR_MS, this.log, () => this.#prune());
  }

  async onModuleDestroy(): Promise<void> {
    await this.#routine?.stop();
  }

  /** A few at a time, so that neither a shutdown nor a corrected setting waits for a whole backlog. */
  async #prune(): Promise<void> {
    const { retention_days: days } = await this.settings.get();
    if (days === 0) return;
    const expired = await this.retention.expired(days, RUNS_AT_A_TIME);
    for (const run_id of expired) {
      if (await this.retention.remove(run_id, days)) this.log.info({ run_id }, "Removed an old run's record");
    }
    if (expired.length === RUNS_AT_A_TIME) this.#routine?.wake();
  }
}
