import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listed, tally, type Verdict } from '../verdicts.ts';
import { PROMISES } from './checks/promises.ts';
import { gather } from './evidence/gather.ts';
import { writeLogs } from './evidence/logs.ts';
import { Witness } from './evidence/witness.ts';
import { verdictOn, verdictOnSabotage } from './judge.ts';
import { Load } from './load.ts';
import { startClusterSite } from './sites/cluster.ts';
import { startLocalSite } from './sites/local.ts';
import type { Site } from './sites/site.ts';
import { FEWEST_STORIES, probeAfter, STORIES_WITH_EVERY_TWIST, type Story, tellStories } from './stories.ts';

export interface LoadOptions {
  seed: number;
  short: boolean;
  cluster: boolean;
  workflows?: number;
  blows?: number;
}

const SIZES = {
  local: { full: { workflows: 1_000, lanes: 10 }, short: { workflows: STORIES_WITH_EVERY_TWIST, lanes: 4 } },
  cluster: { full: { workflows: 40, lanes: 4 }, short: { workflows: FEWEST_STORIES, lanes: 2 } },
};
const PROGRESS_MS = 15_000;
const CLOSED_NETWORK = 6;

/** Many workflows under blows, then the twelve checks, then a sabotage for each check. */
export async function runLoad({ seed, short, cluster, workflows, blows }: LoadOptions): Promise<Verdict[]> {
  const size = SIZES[cluster ? 'cluster' : 'local'][short ? 'short' : 'full'];
  const count = workflows ?? size.workflows;
  if (count < FEWEST_STORIES) throw new Error(`The checks need at least ${FEWEST_STORIES} workflows.`);

  const folder = await mkdtemp(join(tmpdir(), 'amelia-chaos-'));
  let verdicts: Verdict[] = [];
  await using site = await (cluster ? startClusterSite(short) : startLocalSite(folder, short));
  try {
    const stories = tellStories(`${seed}`, count, Object.keys(site.blows), blows);
    verdicts = await playAndJudge(site, stories, size.lanes, folder);
    for (const gap of site.gaps) console.log(`Not covered: ${gap}.`);
    return verdicts;
  } finally {
    if (verdicts.length > 0 && verdicts.every(({ problem }) => !problem))
      await rm(folder, { recursive: true });
    else {
      await mkdir(join(folder, 'logs'));
      await site.saveLogs(join(folder, 'logs'));
      console.log(`The evidence is kept in ${folder}`);
    }
  }
}

async function playAndJudge(site: Site, stories: Story[], lanes: number, folder: string): Promise<Verdict[]> {
  await using witness = await Witness.install(site.databaseUrl);
  await using load = new Load(site, witness);
  const play = async (some: Story[]): Promise<void> => {
    await load.play(some, lanes);
    writeLogs(folder, load.logs());
  };
  await showingProgress(load, stories.length, () => play(stories));

  using closing = new DisposableStack();
  const sql = closing.adopt(await witness.pool.connect(), (client) => client.release());
  const workflows = await gather({ sql, folder });
  await mkdir(join(folder, 'workflows'));
  for (const one of workflows)
    await writeFile(join(folder, `workflows/${one.story.issue}.json`), JSON.stringify(one));

  const run = { ...site, blows: load.striker.log };
  const kinds = run.blows.map(({ kind }) => kind);
  const promises = PROMISES.filter(({ number }) => site.network ?? number !== CLOSED_NETWORK);
  const verdicts = [
    { claim: `every workflow came to rest (${tally(load.endings)})`, problem: listed(load.mishaps) },
    {
      claim: `every kind of blow fell (${tally(kinds.toSorted())})`,
      problem: listed(Object.keys(site.blows).filter((kind) => !kinds.includes(kind))),
    },
    ...promises.map((promise) => verdictOn(promise, workflows, run)),
  ];
  const probe = async (): Promise<string> => {
    const story = probeAfter(stories);
    await play([story]);
    return story.issue;
  };
  for (const promise of promises)
    verdicts.push(await verdictOnSabotage(promise, workflows, run, { sql, folder, site, probe }));
  return verdicts;
}

async function showingProgress(load: Load, total: number, work: () => Promise<void>): Promise<void> {
  const startedMs = Date.now();
  const timer = setInterval(() => {
    const seconds = ((Date.now() - startedMs) / 1_000).toFixed();
    console.log(
      `${seconds} s: ${load.endings.length} of ${total} workflows, ${load.striker.log.length} blows`,
    );
  }, PROGRESS_MS);
  await work().finally(() => clearInterval(timer));
}
