import { once } from 'node:events';
import type { Socket } from 'node:net';

const STEPS = { connect: 'connection', secureConnect: 'TLS handshake' };

/** Resolves with the socket at that event. One that takes longer is destroyed. */
export async function socketReady(
  socket: Socket,
  event: keyof typeof STEPS,
  timeoutMs: number,
): Promise<Socket> {
  const giveUp = (): void => void socket.destroy(new Error(`no ${STEPS[event]} in ${timeoutMs / 1000} s`));
  const timer = setTimeout(giveUp, timeoutMs).unref();
  await once(socket, event).finally(() => clearTimeout(timer));
  return socket;
}
