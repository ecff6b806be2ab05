import { createPostgresBackend, type Job, type PostgresPoolConfig, Queue, Worker } from 'bullmq';
import type { Database } from '../database/database.ts';

export type AnyQueue = Pick<Queue, 'add' | 'getJob' | 'getJobState' | 'remove' | 'waitUntilReady' | 'close'>;

export interface QueueOptions {
  /** Without it, the queues live in the database. */
  redisUrl: string | undefined;
  onError(error: Error): void;
}

const PREFIX = 'amelia';

/** BullMQ would check its schema for each queue, in a transaction of a dozen statements. */
const migrated = new WeakSet<Database>();

/** BullMQ's queues and workers, on Valkey or on the database. */
export class Broker<Data> {
  readonly #queues = new Map<string, AnyQueue>();
  readonly #workers: Pick<Worker, 'close'>[] = [];
  #closed = false;

  constructor(
    private readonly database: Database,
    private readonly options: QueueOptions,
  ) {}

  queue(name: string): AnyQueue {
    const known = this.#queues.get(name);
    if (known) return known;
    const { redisUrl } = this.options;
    const queue = redisUrl
      ? new Queue(name, { prefix: PREFIX, connection: { url: redisUrl, maxRetriesPerRequest: 1 } })
      : new Queue(
          name,
          { connection: { ...this.#postgres(), migrate: !migrated.has(this.database) } },
          createPostgresBackend,
        );
    queue.on('error', (error) => this.#report(error));
    this.#queues.set(name, queue);
    return queue;
  }

  /** What a dead worker had taken is dropped, not run again. */
  async consume(name: string, concurrency: number, work: (data: Data) => Promise<unknown>): Promise<void> {
    await this.queue(name).waitUntilReady();
    const { redisUrl } = this.options;
    if (!redisUrl) migrated.add(this.database);
    const process = ({ data }: Job<Data>): Promise<unknown> => work(data);
    const options = { concurrency, maxStalledCount: 0 };
    const worker = redisUrl
      ? new Worker(name, process, { ...options, prefix: PREFIX, connection: { url: redisUrl } })
      : new Worker(name, process, { ...options, connection: this.#postgres() }, createPostgresBackend);
    worker.on('error', (error) => this.#report(error));
    this.#workers.push(worker);
  }

  /** Takes no more, and does not wait for the work in hand. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#workers.map((worker) => worker.close(true)));
    await Promise.all([...this.#queues.values()].map((queue) => queue.close()));
  }

  /** Closing cuts the queries that are under way, which is no problem. */
  #report(error: Error): void {
    if (!this.#closed) this.options.onError(error);
  }

  #postgres(): PostgresPoolConfig {
    return { ...(this.database.connection as PostgresPoolConfig), max: 2 };
  }
}
