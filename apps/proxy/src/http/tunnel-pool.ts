import http, { type ClientRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { type Dial, socketReady } from '@amelia/network';
import { trustedContext } from './trust.ts';
import { type Open, TunnelAgent } from './tunnel-agent.ts';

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
  private readonly plain: TunnelAgent;
  private readonly secure: TunnelAgent;

  constructor(dial: Dial) {
    const open: Open = ({ host, port }) => dial(String(host), Number(port));
    const secure = new https.Agent({ keepAlive: true });
    const startTls = secure.createConnection.bind(secure);
    this.plain = new TunnelAgent(new http.Agent({ keepAlive: true }), open);
    this.secure = new TunnelAgent(secure, async (options) => {
      const overTunnel = { ...options, secureContext: trustedContext(), socket: await open(options) };
      return socketReady(startTls(overTunnel) as TLSSocket, 'secureConnect', HANDSHAKE_TIMEOUT_MS);
    });
  }

  /** Opens a connection for the first request to this host, and sends nothing on it. */
  connectAhead(url: URL): void {
    const [agent, usualPort] = url.protocol === 'https:' ? [this.secure, 443] : [this.plain, 80];
    const host = String(urlToHttpOptions(url).hostname);
    agent.connectAhead({ host, port: url.port || usualPort, servername: isIP(host) ? '' : host });
  }

  send(url: URL, { body, onConnected, ...options }: TunnelRequest): Promise<IncomingMessage> {
    const [client, { agent }] = url.protocol === 'https:' ? [https, this.secure] : [http, this.plain];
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
    this.plain.close();
    this.secure.close();
  }
}
