import type { Database } from '../database/database.ts';
import { Broker, type QueueOptions } from './broker.ts';
import type { Dispatch } from './outbox.ts';
import type { QueueName } from './queue-names.ts';
import { checkRedis } from './redis.ts';

/** Only a worker of an older release reads it, and claims the job that it names. */
interface Ticket {
  jobId: string;
  runId: string;
}

/** BullMQ carries a ticket for each job, which is good for whichever job's turn it is. Any may be lost or doubled. */
export class Queues {
  readonly #broker: Broker<Ticket>;

  constructor(
    database: Database,
    private readonly options: QueueOptions,
  ) {
    this.#broker = new Broker(database, options);
  }

  async check(): Promise<void> {
    if (this.options.redisUrl) await checkRedis(this.options.redisUrl);
  }

  async send(dispatch: Dispatch): Promise<void> {
    const { queue, jobId, runId } = dispatch;
    const options = { jobId: ticketId(dispatch), removeOnComplete: true, removeOnFail: true };
    await this.#broker.queue(queue).add('job', { jobId, runId }, options);
  }

  async isWaiting(dispatch: Dispatch): Promise<boolean> {
    return (await this.#broker.queue(dispatch.queue).getJobState(ticketId(dispatch))) === 'waiting';
  }

  /** A dead worker's job comes back when its lease expires, with a new ticket. */
  consume(name: QueueName, concurrency: number, work: () => Promise<void>): Promise<void> {
    return this.#broker.consume(name, concurrency, work);
  }

  /** Takes no more tickets, and does not wait for the work in hand. */
  close(): Promise<void> {
    return this.#broker.close();
  }
}

// BullMQ ignores an id that it still knows, so each dispatch has its own.
function ticketId({ jobId, attempt }: Dispatch): string {
  return `${jobId}-${attempt}`;
}
