import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Installation } from '../../support/installation.ts';
import { type Figure, median, timeMs } from '../support/figures.ts';
import { residentMegabytes, serverMegabytes } from '../support/memory.ts';

interface Start {
  readyMs: number;
  megabytes: number;
}

/** Takes an installation that has never run, and leaves it running. */
export async function startUp(amelia: Installation, repeats: number): Promise<Figure[]> {
  const first = await start(amelia);
  const repository = amelia.repository();
  const rounds = [];
  while (rounds.length < repeats) {
    rounds.push({
      stopMs: await timeMs(() => amelia.stop('SIGTERM')),
      empty: await startEmptyNode(),
      later: await start(amelia),
      statusMs: await timeMs(() => showStatus(amelia, repository.path)),
    });
  }

  const emptyTime = { name: 'empty Node', value: median(rounds.map(({ empty }) => empty.readyMs)) };
  const emptyMemory = { name: 'empty Node', value: median(rounds.map(({ empty }) => empty.megabytes)) };
  const time = (name: string, values: number[]): Figure => ({
    name,
    value: median(values),
    unit: 'ms',
    baseline: emptyTime,
  });
  const memory = (name: string, values: number[]): Figure => ({
    name,
    value: median(values),
    unit: 'MB',
    baseline: emptyMemory,
  });
  return [
    time('amelia dev, first start', [first.readyMs]),
    time(
      'amelia dev, later start',
      rounds.map(({ later }) => later.readyMs),
    ),
    { name: 'amelia dev, stop', value: median(rounds.map(({ stopMs }) => stopMs)), unit: 'ms' },
    time(
      'amelia status',
      rounds.map(({ statusMs }) => statusMs),
    ),
    memory("Server's memory, first start", [first.megabytes]),
    memory(
      "Server's memory, later start",
      rounds.map(({ later }) => later.megabytes),
    ),
  ];
}

async function start(amelia: Installation): Promise<Start> {
  return { readyMs: await timeMs(() => amelia.start()), megabytes: serverMegabytes(amelia) };
}

async function startEmptyNode(): Promise<Start> {
  const startedAt = performance.now();
  const node = spawn(process.execPath, ['--eval', 'console.log(); process.stdin.resume()'], { env: {} });
  await once(node.stdout, 'data');
  const measured = { readyMs: performance.now() - startedAt, megabytes: residentMegabytes(node.pid) };
  node.stdin.end();
  await once(node, 'exit');
  return measured;
}

async function showStatus(amelia: Installation, cwd: string): Promise<void> {
  const { status, stderr } = await amelia.cli(['status'], { cwd });
  if (status !== 0) throw new Error(`amelia status failed: ${stderr}`);
}
