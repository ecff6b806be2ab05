import type { IncomingMessage } from 'node:http';
import { EVENTS_SOCKET_PATH, journalGrowthSchema, LIMITS, streamedTextSchema } from '@amelia/contracts';
import { errorFields, jsonWithoutPeople, Log, OpenSockets } from '@amelia/service';
import { Notifications } from '@amelia/store';
import type { OnModuleDestroy, OnModuleInit } from '@nestjs/common';
import { type OnGatewayConnection, WebSocketGateway } from '@nestjs/websockets';
import type { WebSocket } from 'ws';
import { Encoding } from './encoding.ts';
import { EventFeed } from './event-feed.ts';
import { Outlet } from './outlet.ts';
import { SocketTokens } from './socket-tokens.ts';
import { Subscriber } from './subscriber.ts';

const HEARTBEAT_MS = 30_000;
const TRY_AGAIN_LATER = 1013;

const FOR_MEMBERS = new Encoding(JSON.stringify);
const FOR_VISITORS = new Encoding(jsonWithoutPeople);

@WebSocketGateway({ path: EVENTS_SOCKET_PATH, maxPayload: LIMITS.socketMessageBytes })
export class EventsGateway implements OnGatewayConnection<WebSocket>, OnModuleInit, OnModuleDestroy {
  readonly #subscribers = new Set<Subscriber>();
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(
    private readonly feed: EventFeed,
    private readonly notifications: Notifications,
    private readonly sockets: OpenSockets,
    private readonly tokens: SocketTokens,
    private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    this.#heartbeat = setInterval(() => this.#subscribers.forEach((one) => one.heartbeat()), HEARTBEAT_MS);
    await this.notifications.listen('amelia_text', (payload) => {
      const text = streamedTextSchema.parse(JSON.parse(payload));
      this.#subscribers.forEach((one) => one.pass({ type: 'stream', payload: text }));
    });
    await this.notifications.listen('amelia_journal', (payload) => {
      const growth = journalGrowthSchema.parse(JSON.parse(payload));
      this.#subscribers.forEach((one) => one.pass({ type: 'journal', payload: growth }));
    });
    await this.notifications.listen('amelia_knowledge', () => {
      this.#subscribers.forEach((one) => one.pass({ type: 'knowledge' }));
    });
  }

  onModuleDestroy(): void {
    clearInterval(this.#heartbeat);
  }

  handleConnection(socket: WebSocket, request: IncomingMessage): void {
    this.tokens.watch(socket, request);
    const query = new URL(request.url ?? '', 'ws://localhost').searchParams;
    const encoding = this.tokens.isVisit(request) ? FOR_VISITORS : FOR_MEMBERS;
    const outlet = new Outlet(socket, request.socket);
    const subscriber = new Subscriber(socket, outlet, encoding, query.getAll('workflow_id'));
    this.sockets.count = this.#subscribers.add(subscriber).size;
    socket.once('close', () => {
      this.#subscribers.delete(subscriber);
      this.sockets.count = this.#subscribers.size;
    });
    subscriber.follow(this.feed, query.get('since'), this.feed.startOf(request)).catch((error: unknown) => {
      this.log.warn(errorFields(error), 'A client could not be sent its events');
      socket.close(TRY_AGAIN_LATER, 'Events cannot be read. Reconnect with since.');
    });
  }
}
