import {
  clientMessageSchema,
  eventIdSchema,
  LIMITS,
  messageOf,
  parseOrRefuse,
  type ServerMessage,
} from '@amelia/contracts';
import type { WebSocket } from 'ws';
import type { Encoding } from './encoding.ts';
import type { EventFeed } from './event-feed.ts';
import type { Outlet } from './outlet.ts';
import { Subscription } from './subscription.ts';

const POLICY_VIOLATION = 1008;

/** One WebSocket client. */
export class Subscriber {
  readonly #subscription = new Subscription();
  readonly #closed = new AbortController();
  #answered = true;

  constructor(
    private readonly socket: WebSocket,
    private readonly outlet: Outlet,
    private readonly encoding: Encoding,
    workflowIds: string[],
  ) {
    for (const id of workflowIds) this.#subscription.add(id);
    socket.on('message', (data: Buffer) => this.#receive(data.toString()));
    socket.on('pong', () => (this.#answered = true));
    socket.once('close', () => this.#closed.abort());
  }

  /** Runs until the socket closes. `lastId` is the newest event from before the client connected. */
  async follow(feed: EventFeed, since: string | null, lastId: string): Promise<void> {
    const known = since !== null && eventIdSchema.safeParse(since).success && BigInt(since) <= BigInt(lastId);
    if (since !== null && !known) {
      const message = 'That event is not on record. Read the current state from the REST API.';
      await this.#send({ type: 'backfill_expired', message });
    }
    let backfilled = known ? 0 : null;
    for await (const { events, last } of feed.follow(known ? since : lastId, this.#closed.signal)) {
      // Closing can take half a minute, in which no send would wait, and all of history would be read for nobody.
      if (this.socket.readyState !== this.socket.OPEN) return;
      const wanted = events.filter((event) => this.#subscription.includes(event.workflow_id));
      await this.outlet.send(wanted.values().map((event) => this.encoding.event(event)));
      if (backfilled === null) continue;
      backfilled += wanted.length;
      if (!last) continue;
      await this.#send({ type: 'backfill_complete', count: backfilled });
      backfilled = null;
    }
  }

  /** For what is not on record. */
  pass(message: Extract<ServerMessage, { type: 'stream' | 'journal' | 'knowledge' }>): void {
    const isWanted =
      message.type === 'knowledge'
        ? this.#subscription.isBroad
        : this.#subscription.includes(message.payload.workflow_id);
    if (isWanted) this.#offer(message);
  }

  /** Either kind of pong will do, so a client that only listens stays connected. */
  heartbeat(): void {
    if (!this.#answered) return this.socket.terminate();
    this.#answered = false;
    this.socket.ping();
    this.#offer({ type: 'ping' });
  }

  #receive(text: string): void {
    this.#answered = true;
    try {
      const message = parseOrRefuse(clientMessageSchema, JSON.parse(text));
      if (message.type === 'subscribe') this.#subscription.add(message.workflow_id);
      if (message.type === 'unsubscribe') this.#subscription.remove(message.workflow_id);
      if (message.type === 'subscribe_all') this.#subscription.addAll();
    } catch (error) {
      this.#offer({ type: 'error', message: `That message was ignored: ${messageOf(error)}` });
    }
    if (this.#subscription.size > LIMITS.subscriptions) {
      this.socket.close(POLICY_VIOLATION, `Over ${LIMITS.subscriptions} subscriptions. Use subscribe_all.`);
    }
  }

  #offer(message: ServerMessage): void {
    this.outlet.offer(this.encoding.message(message));
  }

  #send(message: ServerMessage): Promise<void> {
    return this.outlet.send([this.encoding.message(message)]);
  }
}
