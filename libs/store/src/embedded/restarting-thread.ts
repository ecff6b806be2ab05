import { once } from 'node:events';
import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { AmeliaError, messageOf } from '@amelia/contracts';
import { CANNOT_CONNECT_NOW, DISK_FULL } from '../database/outage.ts';

const RETRY_MS = 1_000;
// Recovery may have to begin a segment of the write-ahead log, which takes 16 MiB.
const ROOM_TO_RECOVER_BYTES = 20 * 2 ** 20;

/**
 * Does for the embedded database what the postmaster does for PostgreSQL: when the backend has died, as it does
 * when it cannot write its log, another is started, which recovers all that was committed.
 */
export class RestartingThread {
  readonly #stopping = new AbortController();
  #thread: Worker | null = null;
  #restarting: Promise<void> = Promise.resolve();

  /** A thread that `spawn` makes sends a message once it is ready. */
  constructor(
    private readonly directory: string,
    private readonly spawn: () => Worker,
  ) {}

  async start(): Promise<void> {
    const thread = this.spawn();
    await once(thread, 'message').catch((error: unknown) => {
      throw new AmeliaError(
        'UNAVAILABLE',
        this.#lacksRoom()
          ? `The database in ${this.directory} cannot be opened, since its disk is full. Free some space, and start again.`
          : `The database in ${this.directory} cannot be opened (${messageOf(error)}). Check the folder's permissions and free space.`,
      );
    });
    this.#thread = thread.once('error', () => {
      this.#thread = null;
      this.#restarting = this.#restart();
    });
  }

  /** The thread, or the error with which PostgreSQL would refuse a connection meanwhile. */
  current(): Worker | Error {
    if (this.#thread) return this.#thread;
    return this.#lacksRoom()
      ? Object.assign(new Error(`The disk of ${this.directory} is full`), { code: DISK_FULL })
      : Object.assign(new Error('The database is recovering from a crash'), { code: CANNOT_CONNECT_NOW });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#restarting;
    const thread = this.#thread;
    if (!thread) return;
    thread.postMessage('close');
    // On a full disk the last checkpoint fails, which loses nothing: the next start recovers from the log.
    await new Promise((resolve) => thread.once('exit', resolve));
  }

  async #restart(): Promise<void> {
    const { signal } = this.#stopping;
    while (!this.#thread) {
      await sleep(RETRY_MS, null, { signal }).catch(() => {});
      if (signal.aborted) return;
      // Until a try succeeds, each connection is refused, and its owner reports that.
      if (!this.#lacksRoom()) await this.start().catch(() => {});
    }
  }

  #lacksRoom(): boolean {
    try {
      const { bavail, bsize } = statfsSync(dirname(this.directory));
      return bavail * bsize < ROOM_TO_RECOVER_BYTES;
    } catch {
      return false;
    }
  }
}
