import { once } from 'node:events';
import { EVENTS_SOCKET_PATH, type ServerMessage } from '@amelia/contracts';
import { WebSocket } from 'ws';

/** Follows one run from its beginning, and goes to the next replica when its socket closes. It keeps no event. */
export class Listener implements Disposable {
  /** The place in its run of the last event. */
  sequence = 0;
  /** Events that were not the next of their run. */
  faults = 0;
  /** `performance.now()` at the last event. */
  heardAt = NaN;
  readonly #urls: string[];
  readonly #runId: string;
  #socket: WebSocket;
  #since = '0';
  #connections = 0;

  private constructor(urls: string[], runId: string) {
    this.#urls = urls;
    this.#runId = runId;
    this.#socket = this.#connect();
  }

  static async open(urls: string[], runId: string): Promise<Listener> {
    const listener = new Listener(urls, runId);
    await once(listener.#socket, 'open');
    return listener;
  }

  /** Reads nothing more from the connection, which stays open. */
  stall(): void {
    this.#socket.pause();
  }

  resume(): void {
    this.#socket.resume();
  }

  [Symbol.dispose](): void {
    this.#socket.off('close', this.#reconnect).terminate();
  }

  readonly #reconnect = (): void => void (this.#socket = this.#connect());

  #connect(): WebSocket {
    const url = this.#urls[this.#connections++ % this.#urls.length]?.replace('http', 'ws');
    return new WebSocket(`${url}${EVENTS_SOCKET_PATH}?workflow_id=${this.#runId}&since=${this.#since}`)
      .on('message', (data: Buffer) => this.#receive(JSON.parse(data.toString()) as ServerMessage))
      .on('error', () => {})
      .on('close', this.#reconnect);
  }

  #receive(message: ServerMessage): void {
    if (message.type !== 'event') return;
    const { id, sequence } = message.payload;
    if (sequence !== this.sequence + 1) this.faults++;
    [this.sequence, this.#since] = [sequence, id];
    this.heardAt = performance.now();
  }
}
