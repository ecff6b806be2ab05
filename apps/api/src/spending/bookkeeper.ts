import { Log, Routine } from '@amelia/service';
import { Usage, WorkflowCounts } from '@amelia/store';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';

const INTERVAL_MS = 10_000;

/** Keeps the sums that all calls and workflows share in the background, so that none of them waits for another. */
@Injectable()
export class Bookkeeper implements OnModuleDestroy {
  #routine: Routine | undefined;

  constructor(
    private readonly usage: Usage,
    private readonly counts: WorkflowCounts,
    private readonly log: Log,
  ) {}

  begin(): void {
    this.#routine = new Routine('Summing the ledger and the workflows', INTERVAL_MS, this.log, async () => {
      await this.counts.fold();
      if (await this.usage.rollUp()) this.#routine?.wake();
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.#routine?.stop();
  }
}
