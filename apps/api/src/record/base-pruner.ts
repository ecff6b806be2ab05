import { Log, Routine } from '@amelia/service';
import { Runs } from '@amelia/store';
import { BaseCache } from '@amelia/workspace';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';

const HOUR_MS = 60 * 60_000;

/** Diffs leave copies of repositories, on a disk that no worker may see. */
@Injectable()
export class BasePruner implements OnModuleDestroy {
  #routine: Routine | undefined;

  constructor(
    private readonly bases: BaseCache,
    private readonly runs: Runs,
    private readonly log: Log,
  ) {}

  begin(): void {
    this.#routine = new Routine('Removing the copies that diffs left', HOUR_MS, this.log, async () =>
      this.bases.prune(await this.runs.basesInUse()),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await this.#routine?.stop();
  }
}
