import { createServer, type Socket } from 'node:net';
import { SIDECAR_PORTS } from '@amelia/contracts';

/** Where a warm pod's runner waits for the proxy without polling. Hanging up on it is the signal. */
export function openWaitingRoom(): { close(): void } {
  const waiting = new Set<Socket>();
  const server = createServer((socket) => waiting.add(socket.on('error', () => {})));
  server.listen(SIDECAR_PORTS.waitingRoom, '127.0.0.1');
  return {
    close(): void {
      server.close();
      for (const socket of waiting) socket.destroy();
    },
  };
}
