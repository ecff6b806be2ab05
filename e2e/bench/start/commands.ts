import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Installation } from '../../support/installation.ts';
import { USERS_NODE } from '../../support/user.ts';
import { type Figure, median, timeMs } from '../support/figures.ts';

const LAUNCHER = fileURLToPath(new URL('../../../bin/amelia.js', import.meta.url));

interface Timed {
  name: string;
  node: string;
  args: string[];
  /** What the command must print. */
  shows: string;
  timesMs: number[];
}

/** Takes a running installation with a workflow in the repository at `cwd`. All commands take turns. */
export async function commandStarts(amelia: Installation, cwd: string, repeats: number): Promise<Figure[]> {
  const empty: Timed = {
    name: 'empty Node',
    node: process.execPath,
    args: ['--eval', ''],
    shows: '',
    timesMs: [],
  };
  const direct = commandsOn(process.execPath, '');
  const hasOlderNode = USERS_NODE.major < 24 && Number.parseInt(process.versions.node) === 24;
  if (hasOlderNode) offerNode24(amelia);
  const relaunched = hasOlderNode
    ? commandsOn(join(USERS_NODE.folder, 'node'), `, launched by Node ${USERS_NODE.major}`)
    : [];
  const env = { PATH: process.env.PATH, ...amelia.env };

  // The first round is not counted: it fills the cache of compiled code.
  for (let round = 0; round <= repeats; round++) {
    for (const { name, node, args, shows, timesMs } of [empty, ...direct, ...relaunched]) {
      const tookMs = await timeMs(async () => {
        const { stdout } = await promisify(execFile)(node, args, { cwd, env });
        if (!stdout.includes(shows)) throw new Error(`${name} did not show ${shows}:\n${stdout}`);
      });
      if (round > 0) timesMs.push(tookMs);
    }
  }

  const figureOf = ({ name, timesMs }: Timed): Figure => ({
    name,
    value: median(timesMs),
    unit: 'ms',
    baseline: { name: empty.name, value: median(empty.timesMs) },
  });
  return [
    ...direct.map((command): Figure => ({ ...figureOf(command), target: { kind: 'ratio', atMost: 3 } })),
    ...relaunched.map(figureOf),
  ];
}

function commandsOn(node: string, suffix: string): Timed[] {
  return [
    { name: `amelia status${suffix}`, node, args: [LAUNCHER, 'status'], shows: 'TASK-1', timesMs: [] },
    { name: `amelia --help${suffix}`, node, args: [LAUNCHER, '--help'], shows: 'Usage:', timesMs: [] },
  ];
}

/** Amelia's launcher then finds this process's Node in its cache, and installs none. */
function offerNode24({ folder }: Installation): void {
  const cache = join(folder, '.cache/amelia');
  mkdirSync(cache, { recursive: true });
  symlinkSync(dirname(dirname(process.execPath)), join(cache, 'node-24'));
}
