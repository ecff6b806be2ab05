import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { numberFrom } from '../../support/postgres.ts';
import { descendantsOf } from '../../support/process-tree.ts';
import { scrape, total } from '../../support/scrape.ts';
import type { Site } from './site.ts';

export interface Idleness {
  /** Pages of tables and indexes that PostgreSQL read, from its cache or not. */
  pagesRead: number;
  timers: number;
  /** Sandboxes and other processes under the worker. */
  processes: number;
  /** Jobs that are queued or running, and tickets. */
  queueEntries: number;
}

const TIMERS = /^nodejs_active_resources\{.*type="Timeout"/;
const PAGES_READ = `
  SELECT coalesce(sum(shared_blks_hit + shared_blks_read), 0) FROM pg_stat_statements
  WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND query NOT LIKE '%pg_stat_statements%'`;

/** What a site does and holds while nothing happens but a scrape of its metrics. */
export async function watchIdle(site: Site, seconds: number): Promise<Idleness> {
  const pagesBefore = await numberFrom(site.sql, PAGES_READ);
  await sleep(seconds * 1_000);
  const timers = total(await scrape(site.api.url, site.worker.url), TIMERS);
  const pagesRead = (await numberFrom(site.sql, PAGES_READ)) - pagesBefore;

  const processes = descendantsOf(site.worker.pid).length;
  const jobs = await numberFrom(site.sql, `SELECT count(*) FROM jobs WHERE status IN ('queued', 'running')`);
  return { pagesRead, timers, processes, queueEntries: jobs + (await ticketsIn(site.redisUrl)) };
}

/** A ticket's key ends in its job's id and a number. */
async function ticketsIn(redisUrl: string): Promise<number> {
  const redis = new Redis(redisUrl);
  try {
    return (await redis.keys('amelia:*:*-*-*-*-*-*')).length;
  } finally {
    redis.disconnect();
  }
}
