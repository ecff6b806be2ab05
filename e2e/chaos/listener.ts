import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkflowEvent } from '@amelia/contracts';
import { EventSocket } from '../support/event-socket.ts';
import { eventually } from '../support/eventually.ts';

const RECONNECT_MS = 50;

type OnEvent = (event: WorkflowEvent) => void;

/** A WebSocket client that comes back with `since` whenever it is cut off, and drops no duplicate. */
export class Listener {
  readonly events: WorkflowEvent[] = [];
  readonly #following: Promise<void>;
  #client: EventSocket | null = null;
  #closed = false;

  /** Each connection goes to the next of `urls`. */
  constructor(urls: () => string[], onEvent: OnEvent, headers: Record<string, string> = {}) {
    this.#following = this.#follow(urls, onEvent, headers);
  }

  async connected(): Promise<void> {
    await eventually('the WebSocket to connect', () => this.#client);
  }

  reconnect(): void {
    this.#client?.socket.terminate();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    this.#client?.socket.terminate();
    await this.#following;
  }

  async #follow(urls: () => string[], onEvent: OnEvent, headers: Record<string, string>): Promise<void> {
    for (let attempt = 0; !this.#closed; attempt++) {
      const url = urls()[attempt % urls().length] ?? '';
      const since = `?since=${this.events.at(-1)?.id ?? 0}`;
      const client = await EventSocket.open(url, since, headers).catch(() => null);
      if (client) await this.#read(client, onEvent);
      else await sleep(RECONNECT_MS);
    }
  }

  async #read(client: EventSocket, onEvent: OnEvent): Promise<void> {
    const takeNew = (): void => {
      const { events } = client;
      client.messages.length = 0;
      for (const event of events) {
        this.events.push(event);
        onEvent(event);
      }
    };
    this.#client = client;
    client.socket.on('message', takeNew);
    takeNew();
    if (this.#closed) client.socket.terminate();
    await once(client.socket, 'close').catch(() => {});
    this.#client = null;
  }
}
