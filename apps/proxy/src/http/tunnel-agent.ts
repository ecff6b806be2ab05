import type { Agent } from 'node:http';
import type { RequestOptions } from 'node:https';
import type { Socket } from 'node:net';

/**
 * No request starts on an older tunnel. A gateway that is stopping cannot tell an idle tunnel from one
 * on which a model is thinking, so it is this end that lets go in time.
 */
const REUSE_MS = 10_000;

export type Open = (options: RequestOptions) => Promise<Socket>;

/** Gives an agent its connections, and takes them away when they are old. */
export class TunnelAgent {
  readonly agent: Agent;
  private readonly open: Open;
  /** Opened ahead, and not yet given to a request. By host and port. */
  private readonly spares = new Map<string, Promise<Socket>>();

  constructor(agent: Agent, open: Open) {
    this.agent = agent;
    this.open = open;
    agent.createConnection = (options, done) => {
      const connecting = this.spares.get(placeOf(options)) ?? this.connect(options);
      this.spares.delete(placeOf(options));
      connecting.then(
        (socket) => done?.(null, socket),
        (error: Error) => (done as (error: Error) => void)(error),
      );
      return undefined;
    };
  }

  /** If it fails or is closed before a request comes, that request opens its own. */
  connectAhead(options: RequestOptions): void {
    const place = placeOf(options);
    const spare = this.connect(options);
    this.spares.set(place, spare);
    const drop = (): void => {
      if (this.spares.get(place) === spare) this.dropSpare(place);
    };
    spare.then((socket) => {
      setTimeout(drop, REUSE_MS).unref();
      socket.once('end', drop).once('close', drop);
    }, drop);
  }

  close(): void {
    for (const place of this.spares.keys()) this.dropSpare(place);
    this.agent.destroy();
  }

  private dropSpare(place: string): void {
    this.spares.get(place)?.then(
      (socket) => socket.destroy(),
      () => {},
    );
    this.spares.delete(place);
  }

  private async connect(options: RequestOptions): Promise<Socket> {
    const socket = await this.open(options);
    const timer = setTimeout(() => {
      const idle = Object.values(this.agent.freeSockets).some((free) => free?.includes(socket));
      if (idle) socket.destroy();
      else socket.once('free', () => socket.destroy());
    }, REUSE_MS).unref();
    // An error that comes before a request listens is seen by it as a closed connection.
    return socket.on('error', () => {}).once('close', () => clearTimeout(timer));
  }
}

function placeOf({ host, port }: RequestOptions): string {
  return `${host}:${port}`;
}
