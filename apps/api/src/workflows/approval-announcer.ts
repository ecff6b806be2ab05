import { ACTIVE_STATUSES } from '@amelia/contracts';
import { errorFields, Log } from '@amelia/service';
import { Workflows } from '@amelia/store';
import { WAITING_STAGES } from '@amelia/workflow';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';

/** Few enough that no other writer of events waits long. */
const AT_A_TIME = 100;

/** After a restart, asks again for each approval and answer that is still owed. The start-up does not wait for it. */
@Injectable()
export class ApprovalAnnouncer implements OnModuleDestroy {
  #announcing: Promise<void> | undefined;
  #stopped = false;

  constructor(
    private readonly workflows: Workflows,
    private readonly log: Log,
  ) {}

  begin(): void {
    this.#announcing = this.#announce().catch((error: unknown) => {
      this.log.warn(errorFields(error), 'Waiting workflows could not be announced again');
    });
  }

  async onModuleDestroy(): Promise<void> {
    this.#stopped = true;
    await this.#announcing;
  }

  async #announce(): Promise<void> {
    const waiting = await this.workflows.list({ statuses: ACTIVE_STATUSES, stages: WAITING_STAGES });
    const ids = waiting.map(({ id }) => id).reverse();
    while (ids.length > 0 && !this.#stopped) await this.workflows.announce(ids.splice(0, AT_A_TIME));
  }
}
