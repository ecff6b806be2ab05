import type { MessagePort } from 'node:worker_threads';
import { spentBufferSweeper } from '@amelia/network/spent-buffers';
import type { PGlite } from '@electric-sql/pglite';
import * as wire from './wire.ts';

// Awaiting a second connection inside a transaction would otherwise stall every connection for good.
const IDLE_IN_TRANSACTION_MS = 30_000;
// Such as the pages of an export. Smaller ones leave V8 enough other garbage to collect by itself.
const LARGE_REPLY_BYTES = 64 * 1024;
// A plan made for a small table reads all of it, and stays when the table grows. A server's autovacuum sees to that.
const BATCHES_PER_PLAN = 1_000;

interface Connection {
  port: MessagePort;
  searchPath: string;
  channels: Set<string>;
  /** Messages since the last Sync or Query. */
  unsent: Buffer[];
}

/** Lets many `pg` connections take turns on PGlite's one backend, a whole transaction at a time. */
export class SharedBackend {
  readonly #database: PGlite;
  readonly #connections = new Set<Connection>();
  readonly #waiting: { connection: Connection; batch: Buffer }[] = [];
  readonly #sweep = spentBufferSweeper();
  #inTransaction: Connection | null = null;
  #idleTimer: NodeJS.Timeout | undefined;
  #searchPath = '';
  #batchesSincePlanning = 0;
  #serving: Promise<void> = Promise.resolve();

  constructor(database: PGlite) {
    this.#database = database;
  }

  /** Each message on the port holds whole protocol messages, as `pg` writes them. */
  accept(port: MessagePort): void {
    port.once('message', (startup: Uint8Array) => {
      const searchPath = /search_path=([^\0 ]+)/.exec(Buffer.from(startup).toString())?.[1] ?? 'public';
      const connection: Connection = { port, searchPath, channels: new Set(), unsent: [] };
      this.#connections.add(connection);
      port.on('message', (bytes: Uint8Array) => this.#receive(connection, bytes));
      port.once('close', () => {
        this.#connections.delete(connection);
        this.#submit(connection, wire.query('ROLLBACK'));
      });
      port.postMessage(wire.WELCOME);
    });
  }

  async close(): Promise<void> {
    await this.#serving;
    await this.#database.close();
  }

  #receive(connection: Connection, bytes: Uint8Array): void {
    for (const message of wire.messagesIn(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))) {
      const type = message[0];
      if (type === wire.TERMINATE) return connection.port.close();
      if (type === wire.PARSE) {
        // Connections share the backend's statements. One name means one text, so replacing it is harmless.
        const name = wire.firstString(message);
        if (name) connection.unsent.push(wire.closeStatement(name));
      }
      if (type === wire.QUERY) {
        const channel = /^(?:--.*\n)*LISTEN (\w+)/.exec(wire.firstString(message))?.[1];
        if (channel) connection.channels.add(channel);
      }
      connection.unsent.push(message);
      if (type === wire.SYNC || type === wire.QUERY) {
        this.#submit(connection, Buffer.concat(connection.unsent.splice(0)));
      }
    }
  }

  #submit(connection: Connection, batch: Buffer): void {
    this.#waiting.push({ connection, batch });
    this.#serving = this.#serving.then(() => this.#serveWaiting());
  }

  async #serveWaiting(): Promise<void> {
    for (;;) {
      const index = this.#waiting.findIndex(
        (turn) => turn.connection === (this.#inTransaction ?? turn.connection),
      );
      const [turn] = index < 0 ? [] : this.#waiting.splice(index, 1);
      if (!turn) return;
      await this.#serve(turn.connection, turn.batch);
    }
  }

  async #serve(connection: Connection, batch: Buffer): Promise<void> {
    clearTimeout(this.#idleTimer);
    if (this.#searchPath !== connection.searchPath) {
      this.#searchPath = connection.searchPath;
      await this.#execute(wire.query(`SET search_path TO ${connection.searchPath}`));
    }
    if (++this.#batchesSincePlanning >= BATCHES_PER_PLAN && !this.#inTransaction) {
      this.#batchesSincePlanning = 0;
      await this.#execute(wire.query('DISCARD PLANS'));
    }
    const reply: Buffer[] = [];
    for (const message of wire.messagesIn(await this.#execute(batch))) {
      if (message[0] === wire.READY_FOR_QUERY)
        this.#inTransaction = message[5] === wire.IDLE ? null : connection;
      if (message[0] === wire.NOTIFICATION) this.#notify(message);
      else reply.push(message);
    }
    connection.port.postMessage(Buffer.concat(reply));
    // After a PANIC, PGlite answers every statement with nothing. This ends the thread, so that another is started.
    if (!reply.some(([type]) => type === wire.READY_FOR_QUERY)) throw new Error('The backend has died.');
    if (this.#inTransaction) {
      this.#idleTimer = setTimeout(() => {
        connection.port.postMessage(wire.IDLE_TOO_LONG);
        connection.port.close();
      }, IDLE_IN_TRANSACTION_MS);
    }
  }

  #notify(notification: Buffer): void {
    const channel = wire.firstString(notification);
    for (const { channels, port } of this.#connections) {
      if (channels.has(channel)) port.postMessage(Uint8Array.from(notification));
    }
  }

  async #execute(batch: Buffer): Promise<Buffer> {
    const output: Buffer[] = [];
    // PGlite reuses the memory behind each chunk.
    await this.#database.execProtocolRawStream(batch, {
      onRawData: (chunk) => output.push(Buffer.from(chunk)),
    });
    const whole = Buffer.concat(output.splice(0));
    if (whole.length > LARGE_REPLY_BYTES) this.#sweep(whole);
    return whole;
  }
}
