// Runs in an agent's shell, where the job's proxy is. It sends one growing conversation by each of four ways in
// turn, and prints each way's times to the first byte of the reply's body, in milliseconds.
import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const TURN = 'A line of a file that the agent has read.\n'.repeat(24);
const OPENING_TURNS = 100;
/** Lets the last call's row be settled, as a tool's work would. */
const PAUSE_MS = 10;

const [directUrl, passThroughUrl, loneProxyUrl, key, system, rounds] = process.argv.slice(2);
const { AMELIA_PROXY_URL, AMELIA_PROXY_KEY } = process.env;
const ways = [
  { name: 'direct', url: `${directUrl}/v1`, key },
  { name: 'passThrough', url: `${passThroughUrl}/v1`, key },
  { name: 'loneProxy', url: `${loneProxyUrl}/openai/v1`, key },
  { name: 'proxy', url: `${AMELIA_PROXY_URL}/openai/v1`, key: AMELIA_PROXY_KEY },
].map((way) => ({ ...way, timesMs: /** @type {number[]} */ ([]) }));

const messages = [
  { role: 'system', content: system },
  ...Array.from({ length: OPENING_TURNS }, () => ({ role: 'user', content: TURN })),
];
for (let round = 0; round < Number(rounds); round++) {
  messages.push({ role: 'user', content: `Round ${round}.` });
  const fields = { model: 'scripted/model', stream: true, stream_options: { include_usage: true }, messages };
  const body = Buffer.from(JSON.stringify(fields));
  for (const way of ways) {
    await sleep(PAUSE_MS);
    way.timesMs.push(await timeToFirstByteMs(way, body));
  }
}
console.log(JSON.stringify(Object.fromEntries(ways.map(({ name, timesMs }) => [name, timesMs]))));

/** @type {(way: { url: string, key?: string }, body: Buffer) => Promise<number>} */
async function timeToFirstByteMs({ url, key }, body) {
  const beganMs = performance.now();
  const options = { method: 'POST', headers: { authorization: `Bearer ${key}` } };
  /** @type {import('node:http').IncomingMessage} */
  const reply = await new Promise((resolve) =>
    request(`${url}/chat/completions`, options, resolve).end(body),
  );
  if (reply.statusCode !== 200) throw new Error(`${url} answered ${reply.statusCode}.`);
  const ended = once(reply, 'end');
  await once(reply, 'data');
  const tookMs = performance.now() - beganMs;
  await ended;
  return Number(tookMs.toFixed(3));
}
