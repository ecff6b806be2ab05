import { EventEmitter } from 'node:events';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { Channel } from './channel.ts';

/** A channel that hears what it sends. */
function echoing() {
  const socket = Object.assign(new EventEmitter(), {
    send: (frame) => socket.emit('message', frame),
    terminate: () => socket.emit('close', 1006),
  });
  const channel = new Channel(socket as never, z.object({ text: z.string() }));
  const heard = [];
  channel.onMessage = (message, bytes) => heard.push([message, new Uint8Array(bytes)]);
  return { socket, channel, heard };
}

it('carries any text beside any bytes', async () => {
  const property = fc.property(fc.string({ unit: 'binary' }), fc.uint8Array(), (text, bytes) => {
    const { channel, heard } = echoing();
    channel.send({ text }, bytes);
    channel.drop();
    expect(heard).toEqual([[{ text }, bytes]]);
  });
  await fc.assert(property, { seed: 6 });
});

it('hangs up on any frame that is no message, and does not quote it', async () => {
  const property = fc.asyncProperty(fc.uint8Array({ maxLength: 8 }), async (start) => {
    const { socket, channel, heard } = echoing();
    socket.send(Buffer.concat([start, Buffer.from('sk-secret')]));
    expect((await channel.closed).fault).toBe('a frame is not JSON');
    expect(heard).toEqual([]);
  });
  await fc.assert(property, { seed: 6 });
});
