import { setTimeout as sleep } from 'node:timers/promises';
import { Installation } from '../../support/installation.ts';
import { short } from '../support/benchmark.ts';
import { type Figure, median, percentile } from '../support/figures.ts';
import { residentMegabytes } from '../support/memory.ts';
import { type Connection, connect } from '../../support/postgres.ts';
import { type Service, startService } from '../support/service.ts';
import { Channel } from './channel.ts';
import { Listener } from './listener.ts';

export interface Load {
  sockets: number;
  /** What a stalled client is owed. */
  floodMegabytes: number;
  rounds: number;
  burstEvents: number;
}

interface Scene {
  sql: Connection;
  replicas: [Service, Service];
  listeners: Listener[];
  /** What the listeners follow. */
  talk: Channel;
  /** What only stalled clients follow. */
  flood: Channel;
}

const TALK_BYTES = 300;
const FLOOD_BYTES = 10_000;
const EVENTS_PER_ROUND = 15;
const PAUSE_MS = 50;
/** For a replica to fill the connection of a client that does not read. */
const FILLING_MS = 1_000;
const WRITERS = 4;

export async function fanOut({ sockets, floodMegabytes, rounds, burstEvents }: Load): Promise<Figure[]> {
  await using amelia = await Installation.create({ layout: 'postgres' });
  await using first = await startService(amelia, ['events']);
  await using second = await startService(amelia, ['events']);
  await using sql = await connect(amelia.env.AMELIA_DATABASE_URL);
  const [talk, flood] = [await Channel.create(sql, TALK_BYTES), await Channel.create(sql, FLOOD_BYTES)];
  using open = new DisposableStack();
  const listeners: Listener[] = [];
  while (listeners.length < sockets) {
    const urls = listeners.length % 2 ? [first.url, second.url] : [second.url, first.url];
    listeners.push(open.use(await Listener.open(urls, talk.runId)));
  }
  const scene: Scene = { sql, replicas: [first, second], listeners, talk, flood };

  return [
    ...(await floodStalledClient(scene, floodMegabytes)),
    ...(await latencies(scene, rounds)),
    ...(await burstAndKill(scene, amelia, burstEvents)),
  ];
}

/** Both replicas read the flood. Only the first has a client to send it to. */
async function floodStalledClient(scene: Scene, megabytes: number): Promise<Figure[]> {
  const { sql, replicas, listeners, talk, flood } = scene;
  using stalled = await stalledAt(replicas[0], flood);
  const peaks = replicas.map(() => 0);
  for (let written = 0; written < megabytes; written += 5) {
    await flood.write(sql, 5e6 / FLOOD_BYTES);
    await talk.write(sql);
    await talk.reaches(listeners);
    replicas.forEach(
      ({ pid }, index) => (peaks[index] = Math.max(peaks[index] ?? 0, residentMegabytes(pid))),
    );
  }
  stalled.resume();
  await flood.reaches([stalled]);
  return [
    {
      name: `A replica that owes a stalled client ${megabytes} MB`,
      value: peaks[0] ?? NaN,
      unit: 'MB',
      baseline: { name: 'the other', value: peaks[1] ?? NaN },
      target: short ? undefined : { kind: 'ratio', atMost: 1.25 },
    },
    faultsOf([stalled], `Of its ${flood.written} events, missed once it reads again`),
  ];
}

async function latencies(scene: Scene, rounds: number): Promise<Figure[]> {
  const [alone, beside]: [number[][], number[][]] = [[], []];
  await timeRound(scene);
  for (let round = 0; round < rounds; round++) {
    alone.push(await timeRound(scene));
    using stalled = new DisposableStack();
    for (const replica of scene.replicas) stalled.use(await stalledAt(replica, scene.flood));
    await sleep(FILLING_MS);
    beside.push(await timeRound(scene));
  }
  return [50, 99].map((rank) => {
    const typicalMs = (all: number[][]): number => median(all.map((timesMs) => percentile(timesMs, rank)));
    return {
      name: `p${rank} from a write to a client, beside stalled ones`,
      value: typicalMs(beside),
      unit: 'ms',
      baseline: { name: 'with none', value: typicalMs(alone) },
      target: { kind: 'ratio', atMost: 1.5 },
    };
  });
}

/** A time for each listener and event. */
async function timeRound({ sql, listeners, talk }: Scene): Promise<number[]> {
  const timesMs: number[] = [];
  for (let event = 1; event <= EVENTS_PER_ROUND; event++) {
    await sleep(PAUSE_MS);
    const writtenAt = performance.now();
    await talk.write(sql);
    await talk.reaches(listeners);
    timesMs.push(...listeners.map(({ heardAt }) => heardAt - writtenAt));
  }
  return timesMs;
}

/** Several write as fast as they can, and halfway through a replica is killed. */
async function burstAndKill(scene: Scene, amelia: Installation, events: number): Promise<Figure[]> {
  const { replicas, listeners, talk } = scene;
  const halfway = talk.written + events / 2;
  const write = async (): Promise<void> => {
    await using sql = await connect(amelia.env.AMELIA_DATABASE_URL);
    for (let written = 0; written < events / WRITERS; written++) {
      await talk.write(sql);
      if (talk.written === halfway) await replicas[0].end('SIGKILL');
    }
  };
  const beganAt = performance.now();
  await Promise.all(Array.from({ length: WRITERS }, write));
  await talk.reaches(listeners);
  const burstMs = Math.max(...listeners.map(({ heardAt }) => heardAt)) - beganAt;
  return [
    { name: `Until all have a burst of ${events}, with a replica killed`, value: burstMs, unit: 'ms' },
    faultsOf(listeners, `Of ${talk.written * listeners.length} deliveries, missed, doubled or out of order`),
  ];
}

async function stalledAt({ url }: Service, { runId }: Channel): Promise<Listener> {
  const listener = await Listener.open([url], runId);
  listener.stall();
  return listener;
}

function faultsOf(listeners: Listener[], name: string): Figure {
  const value = listeners.reduce((sum, { faults }) => sum + faults, 0);
  return { name, value, unit: 'count', target: { kind: 'none' } };
}
