import http, { type ClientRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import type { Duplex } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import { type Dial, socketReady } from '@amelia/network';

/**
 * No request starts on an older tunnel. A gateway that is stopping cannot tell an idle tunnel from one
 * on which a model is thinking, so it is this end that lets go in time.
 */
const REUSE_MS = 10_000;
const HANDSHAKE_TIMEOUT_MS = 30_000;

export interface TunnelRequest {
  method: string;
  headers: OutgoingHttpHeaders;
  body?: Buffer;
  signal: AbortSignal;
  /** From here on the host may have the request. */
  onConnected?: (request: ClientRequest) => void;
}

/** HTTP and HTTPS over the connections that a `Dial` opens. A host's certificate is verified at this end. */
export class TunnelPool {
  private readonly plain = new http.Agent({ keepAlive: true });
  private readonly secure = new https.Agent({ keepAlive: true });

  constructor(dial: Dial) {
    const startTls = this.secure.createConnection.bind(this.secure);
    connectWith(this.plain, ({ host, port }) => dial(String(host), Number(port)));
    connectWith(this.secure, async (options) => {
      const overTunnel = { ...options, socket: await dial(String(options.host), Number(options.port)) };
      return socketReady(startTls(overTunnel) as TLSSocket, 'secureConnect', HANDSHAKE_TIMEOUT_MS);
    });
  }

  send(url: URL, { body, onConnected, ...options }: TunnelRequest): Promise<IncomingMessage> {
    const [client, agent] = url.protocol === 'https:' ? [https, this.secure] : [http, this.plain];
    return new Promise((resolve, reject) => {
      const request = client.request(url, { ...options, agent }, resolve);
      // A request that still waits for its tunnel would report the abort only once it has one.
      const aborted = (): void => reject(new Error('the request was aborted'));
      options.signal.addEventListener('abort', aborted);
      request.on('socket', () => onConnected?.(request)).on('error', reject);
      request.on('close', () => {
        options.signal.removeEventListener('abort', aborted);
        reject(new Error('the connection was closed'));
      });
      request.end(body);
    });
  }

  close(): void {
    this.plain.destroy();
    this.secure.destroy();
  }
}

function connectWith(agent: http.Agent, open: (options: http.ClientRequestArgs) => Promise<Duplex>): void {
  agent.createConnection = (options, done) => {
    open(options).then(
      (socket) => {
        retireLater(agent, socket);
        done?.(null, socket);
      },
      (error: Error) => (done as (error: Error) => void)(error),
    );
    return undefined;
  };
}

function retireLater(agent: http.Agent, socket: Duplex): void {
  const timer = setTimeout(() => {
    const idle = Object.values(agent.freeSockets).some((free) => free?.some((one) => one === socket));
    if (idle) socket.destroy();
    else socket.once('free', () => socket.destroy());
  }, REUSE_MS).unref();
  // An error that comes before a request listens is seen by it as a closed connection.
  socket.on('error', () => {}).once('close', () => clearTimeout(timer));
}
