import { Installation } from '../../support/installation.ts';
import { short } from '../support/benchmark.ts';
import type { Figure } from '../support/figures.ts';
import { startGitHost, startHosted } from '../support/hosted.ts';
import { connect, type Connection } from '../../support/postgres.ts';
import { countStatements } from '../support/statements.ts';
import { grow, type Originals, type Size } from './history.ts';
import { watchIdle } from './idle.ts';
import { latenciesMs, REQUESTS, requireTrueTotals, SEARCH } from './requests.ts';
import { type Site, startSite, totalOf } from './site.ts';

const TARGET = { kind: 'ratio', atMost: 1.5 } as const;
const TIMES = short ? 4 : 80;
/** Long enough for all that runs every few seconds. */
const IDLE_SECONDS = short ? 2 : 20;

/** Two databases on one server, which differ only in how many workflows they have. */
export async function manyWorkflows(few: Size, many: Size): Promise<Figure[]> {
  await using git = await startGitHost();
  await using amelia = await Installation.start({ layout: 'postgres', env: git.env });
  const originals = await makeOriginals(amelia, git.repository('original'));
  await amelia.stop('SIGTERM');
  const [smallUrl, largeUrl] = await fillDatabases(amelia, originals, few, many);

  const redisUrl = amelia.servers?.redisUrl;
  await using large = await startSite(amelia, many, largeUrl, `${redisUrl}/1`);
  await using small = await startSite(amelia, few, smallUrl, `${redisUrl}/2`);
  const idle = await idleFigures(large, small);
  for (const site of [large, small]) {
    await requireTrueTotals(site);
    // What is approved must not set agents going beside the next request.
    await site.worker.end('SIGTERM');
  }

  const figures: Figure[] = [];
  for (const request of [SEARCH, ...REQUESTS]) {
    const [value = NaN, baseline = NaN] = await latenciesMs([large, small], request, TIMES);
    const target = request === SEARCH ? undefined : TARGET;
    figures.push({ name: request.name, value, unit: 'ms', baseline: at(small, baseline), target });
  }
  const announcing = { value: large.announcingMs, baseline: at(small, small.announcingMs) };
  return [
    ...figures,
    ...idle,
    { name: 'Asking again for each approval, at a start', unit: 'ms', ...announcing },
  ];
}

async function makeOriginals(amelia: Installation, repository: string): Promise<Originals> {
  await amelia.profile({ activate: true });
  const finished = await startHosted(amelia.api, repository, 'FINISHED-1');
  await finished.approvePlan();
  await finished.reaches('completed');
  const waiting = await startHosted(amelia.api, repository, 'WAITING-1');
  await waiting.reaches('blocked');
  return { finished: finished.id, waiting: waiting.id };
}

async function fillDatabases(
  amelia: Installation,
  originals: Originals,
  few: Size,
  many: Size,
): Promise<[smallUrl: string, largeUrl: string]> {
  const smallUrl = amelia.env.AMELIA_DATABASE_URL ?? '';
  await countStatements(amelia);
  await using small = await connect(smallUrl);
  await grow(small, originals, { finished: 1, waiting: 1 }, few);
  await small.query(`CREATE DATABASE large TEMPLATE ${small.database}`);
  const largeUrl = new URL('/large', smallUrl).href;
  await using sql = await connect(largeUrl);
  await withoutDurability(sql, () => grow(sql, originals, few, many));
  await sql.query('ANALYZE');
  return [smallUrl, largeUrl];
}

/** Rows with ids in no order touch most pages of each index, and each such page would be logged whole. */
async function withoutDurability(sql: Connection, fill: () => Promise<void>): Promise<void> {
  const set = async (value: 'off' | 'on'): Promise<void> => {
    for (const name of ['fsync', 'full_page_writes']) await sql.query(`ALTER SYSTEM SET ${name} = ${value}`);
    await sql.query('SELECT pg_reload_conf()');
  };
  await set('off');
  await fill();
  await set('on');
}

async function idleFigures(large: Site, small: Site): Promise<Figure[]> {
  const [held, baseline] = await Promise.all([
    watchIdle(large, IDLE_SECONDS),
    watchIdle(small, IDLE_SECONDS),
  ]);
  // A short watch may or may not catch a routine's turn.
  const target = short ? undefined : TARGET;
  const none = { unit: 'count', target: { kind: 'none' } } as const;
  return [
    {
      name: `Pages read in ${IDLE_SECONDS} idle seconds`,
      value: held.pagesRead,
      unit: 'count',
      baseline: at(small, baseline.pagesRead),
      target,
    },
    { name: 'Timers', value: held.timers, unit: 'count', baseline: at(small, baseline.timers), target },
    { name: "Processes under the worker's", value: held.processes, ...none },
    { name: 'Jobs and tickets in the queues', value: held.queueEntries, ...none },
  ];
}

function at({ size }: Site, value: number): Figure['baseline'] {
  return { name: `at ${totalOf(size)}`, value };
}
