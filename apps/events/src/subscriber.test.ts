import { once } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { Encoding } from './encoding.ts';
import { EventFeed } from './event-feed.ts';
import { BACKLOG_BYTES, Outlet } from './outlet.ts';
import { Subscriber } from './subscriber.ts';

// Together far more than the system's own buffers take.
const EVENTS = 2_000;
const TEXT = 'x'.repeat(16_000);
const ALL_IDS = Array.from({ length: EVENTS }, (_, index) => String(index + 1));
const patiently = (look) => vi.waitFor(look, { timeout: 60_000 });

async function replica() {
  const stored = ALL_IDS.map((id) => ({ id, workflow_id: 'w', message: TEXT }));
  const feed = new EventFeed({ after: async (id, limit) => stored.slice(Number(id), Number(id) + limit) });
  const encoding = new Encoding(JSON.stringify);
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  await once(server, 'listening');

  return async function connect({ stalled }) {
    const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
    onTestFinished(() => client.terminate());
    const [[socket, request]] = await Promise.all([once(server, 'connection'), once(client, 'open')]);
    const received = [];
    client.on('message', (data, isBinary) => {
      const { type, payload } = JSON.parse(data);
      received.push(isBinary ? 'binary' : type === 'event' ? payload.id : type);
    });
    if (stalled) client.pause();
    const subscriber = new Subscriber(socket, new Outlet(socket, request.socket), encoding, []);
    const following = subscriber.follow(feed, '0', String(EVENTS));
    return { following, client, socket, subscriber, received };
  };
}

it('serves others while a client does not read, holds little for it, and gives it everything afterwards', async () => {
  const connect = await replica();
  const stalled = await connect({ stalled: true });
  const reading = await connect({ stalled: false });

  await patiently(() => expect(reading.received.at(-1)).toBe('backfill_complete'));
  for (let piece = 0; piece < 100; piece++)
    stalled.subscriber.pass({ type: 'stream', payload: { workflow_id: 'w', text: TEXT } });

  expect(reading.received).toEqual([...ALL_IDS, 'backfill_complete']);
  expect(stalled.received).toEqual([]);
  expect(stalled.socket.bufferedAmount).toBeLessThan(BACKLOG_BYTES + 2 * TEXT.length);

  stalled.client.resume();
  await patiently(() => expect(stalled.received.at(-1)).toBe('backfill_complete'));
  expect(stalled.received.filter((one) => one !== 'stream')).toEqual(reading.received);
});

it('drops a client that pings and does not read, before pongs pile up or more is read for it', async () => {
  const { client, socket, following } = await (await replica())({ stalled: true });
  await patiently(() => expect(socket.bufferedAmount).toBeGreaterThanOrEqual(BACKLOG_BYTES));

  for (let ping = 0; ping < 1_000; ping++) client.ping();
  await following;

  // A closed socket counts what it was given in vain.
  expect(socket.bufferedAmount).toBeLessThan((EVENTS * TEXT.length) / 4);
});
