import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { stripTypeScriptTypes } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Installation } from '../../support/installation.ts';
import { type Figure, median } from '../support/figures.ts';
import { MIB_PER_MB, residentMegabytes } from '../support/memory.ts';

const READY_WITHIN_MS = 1_000;
const BASELINE = 'an empty Nest app and the database';

interface Start {
  readyMs: number;
  mebibytes: number;
}

/** Takes an installation that has never run, and leaves it just started. */
export async function serverStarts(amelia: Installation, repeats: number): Promise<Figure[]> {
  const first = await startAmelia(amelia);
  const empty: Start[] = [];
  const later: Start[] = [];
  while (later.length < repeats) {
    await amelia.stop('SIGTERM');
    // Its first start fills its cache too.
    if (later.length === 0) await startEmptyApp(amelia);
    empty.push(await startEmptyApp(amelia));
    later.push(await startAmelia(amelia));
  }

  const middle = (starts: Start[], key: keyof Start): number => median(starts.map((start) => start[key]));
  const readyMs = middle(later, 'readyMs');
  return [
    { name: 'amelia dev, first start', value: first.readyMs, unit: 'ms' },
    {
      name: 'amelia dev, later start',
      value: readyMs,
      unit: 'ms',
      baseline: { name: BASELINE, value: middle(empty, 'readyMs') },
      // Either will do.
      target:
        readyMs < READY_WITHIN_MS ? { kind: 'size', under: READY_WITHIN_MS } : { kind: 'ratio', atMost: 1.2 },
    },
    { name: 'Memory, first start', value: first.mebibytes, unit: 'MiB' },
    {
      name: 'Memory, later start',
      value: middle(later, 'mebibytes'),
      unit: 'MiB',
      baseline: { name: BASELINE, value: middle(empty, 'mebibytes') },
      target: { kind: 'size', under: 300 },
    },
  ];
}

async function startAmelia(amelia: Installation): Promise<Start> {
  const startedAt = performance.now();
  const starting = amelia.start();
  const [start] = await Promise.all([whenReady(amelia.processes[0]?.program?.child, startedAt), starting]);
  return start;
}

async function startEmptyApp({ env }: Installation): Promise<Start> {
  // Stripped here, or the baseline would pay for loading Node's TypeScript parser.
  const source = stripTypeScriptTypes(readFileSync(new URL('empty-app.ts', import.meta.url), 'utf8'));
  const cwd = fileURLToPath(new URL('.', import.meta.url));
  const startedAt = performance.now();
  const app = spawn(process.execPath, ['--input-type=module', '--eval', source], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const start = await whenReady(app, startedAt);
  app.kill();
  await once(app, 'exit');
  return start;
}

function whenReady(child: ChildProcess | undefined, startedAt: number): Promise<Start> {
  return new Promise((resolve, reject) => {
    const look = (text: unknown): void => {
      if (!/\bready\b/.test(String(text))) return;
      child?.stdout?.off('data', look);
      const readyMs = performance.now() - startedAt;
      resolve({ readyMs, mebibytes: residentMegabytes(child?.pid) * MIB_PER_MB });
    };
    child?.once('exit', () => reject(new Error('The server ended before it was ready.')));
    child?.stdout?.on('data', look);
  });
}
