import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';

export const BACKLOG_BYTES = 256 * 1024;

/** The sending side of a socket. However long its client does not read, it holds little more than `BACKLOG_BYTES`. */
export class Outlet {
  constructor(
    private readonly socket: WebSocket,
    private readonly connection: Duplex,
  ) {}

  /** Resolves once there is room for more, or the socket has closed. */
  async send(messages: Iterable<Buffer | string>): Promise<void> {
    for (const message of messages) {
      const left = this.#write(message);
      if (this.#isFull) await left;
    }
  }

  /** Drops the message if there is no room. */
  offer(message: string): void {
    if (!this.#isFull) void this.#write(message);
  }

  get #isFull(): boolean {
    return this.socket.bufferedAmount >= BACKLOG_BYTES;
  }

  /** What is written in one tick leaves in one system call. */
  #write(message: Buffer | string): Promise<void> {
    if (!this.connection.writableCorked) {
      this.connection.cork();
      process.nextTick(() => this.connection.uncork());
    }
    return new Promise((resolve) => this.socket.send(message, { binary: false }, () => resolve()));
  }
}
