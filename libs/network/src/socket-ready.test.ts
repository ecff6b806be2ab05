import { Socket } from 'node:net';
import { expect, it } from 'vitest';
import { socketReady } from './socket-ready.ts';

it.each([
  ['connect', 'no connection in 0.01 s'],
  ['secureConnect', 'no TLS handshake in 0.01 s'],
] as const)('closes a socket whose %s never comes, and says so', async (event, message) => {
  const socket = new Socket();

  await expect(socketReady(socket, event, 10)).rejects.toThrow(message);
  expect(socket.destroyed).toBe(true);
});
