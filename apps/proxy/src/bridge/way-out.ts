import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { basicAuthorization, type EgressRefusal } from '@amelia/contracts';
import { type Dial, isListed, parseEndpoint, RefusedError } from '@amelia/network';
import { matchesSecret } from '../http/keys.ts';

const LOOPBACK = '127.0.0.1';
const USER = 'bridge';

export interface WayOut {
  /** The variables by which programs find an HTTP proxy. */
  readonly variables: Record<string, string>;
  close(): void;
}

/**
 * A bridge's way out of a pod: an HTTP proxy for the length of one call, which tunnels to the bridge's hosts.
 * The agent shares the pod's loopback, and would not be metered here, so it takes a password.
 */
export async function openWayOut(
  hosts: readonly string[],
  dial: Dial,
  onRefusal?: (refusal: EgressRefusal) => void,
): Promise<WayOut> {
  const password = randomBytes(24).toString('hex');
  const expected = basicAuthorization(USER, password);
  const sockets = new Set<Duplex>();

  async function tunnel({ url = '', headers }: IncomingMessage, socket: Duplex): Promise<void> {
    if (!matchesSecret(headers['proxy-authorization'] ?? '', expected)) {
      return void socket.end('HTTP/1.1 407 Only for the bridge\r\nproxy-authenticate: Basic\r\n\r\n');
    }
    const endpoint = parseEndpoint(url);
    if (!endpoint) return void socket.end('HTTP/1.1 400 CONNECT to host:port\r\n\r\n');
    if (!isListed(hosts, endpoint)) throw new RefusedError('not_allowed', endpoint, notListed);
    const upstream = await dial(endpoint.host, endpoint.port);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    await pipeline(socket, upstream, socket).catch(() => upstream.destroy());
  }

  const server = createServer((_request, response) => response.writeHead(405).end('Use CONNECT.\n'));
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  server.on('connect', (request, socket, head) => {
    socket.on('error', () => {}).unshift(head);
    tunnel(request, socket).catch((error: unknown) => {
      if (error instanceof RefusedError) onRefusal?.(error.refusal);
      socket.end(`HTTP/1.1 ${error instanceof RefusedError ? '403 Forbidden' : '502 Bad Gateway'}\r\n\r\n`);
    });
  });
  await once(server.listen(0, LOOPBACK), 'listening');

  const url = `http://${USER}:${password}@${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  return {
    variables: {
      HTTPS_PROXY: url,
      https_proxy: url,
      HTTP_PROXY: url,
      http_proxy: url,
      NODE_USE_ENV_PROXY: '1',
    },
    close(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

function notListed(host: string): string {
  return `${host} is not among the bridge's hosts. The operator can add it to AMELIA_BRIDGE_HOSTS.`;
}
