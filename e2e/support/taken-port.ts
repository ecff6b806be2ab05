import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';

/** A port of the test's own, which hangs up on whoever calls. */
export async function takenPort(): Promise<Server & { port: number }> {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return Object.assign(server, { port: (server.address() as AddressInfo).port });
}
