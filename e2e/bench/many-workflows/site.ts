import { eventually } from '../../support/eventually.ts';
import type { Installation } from '../../support/installation.ts';
import { type Connection, connect, numberFrom } from '../../support/postgres.ts';
import { type Service, startService } from '../support/service.ts';
import type { Size } from './history.ts';

const SETTLING_MS = 20 * 60_000;

/** An api and a worker on a database of one size. */
export interface Site extends AsyncDisposable {
  size: Size;
  sql: Connection;
  redisUrl: string;
  api: Service;
  worker: Service;
  /** How long the api took to repeat the request of each waiting workflow, as it does when it starts. */
  announcingMs: number;
}

/** Resolves once the processes have seen every waiting workflow, and have nothing left to do. */
export async function startSite(
  amelia: Installation,
  size: Size,
  databaseUrl: string,
  redisUrl: string,
): Promise<Site> {
  await using starting = new AsyncDisposableStack();
  const sql = starting.use(await connect(databaseUrl));
  const lastEvent = await numberFrom(sql, 'SELECT max(id) FROM events');
  const env = { AMELIA_DATABASE_URL: databaseUrl, AMELIA_REDIS_URL: redisUrl };
  const api = starting.use(await startService(amelia, ['api'], env));
  const worker = starting.use(await startService(amelia, ['worker'], env));

  const ofNewEvents = (figure: string): Promise<number> =>
    numberFrom(sql, `SELECT ${figure} FROM events WHERE id > $1`, [lastEvent]);
  const isSettled = async (): Promise<boolean> =>
    (await ofNewEvents('count(*)')) >= size.waiting &&
    (await sql.query('SELECT opened_at FROM ledger WHERE NOT rolled_up ORDER BY 1 DESC LIMIT 1')).rowCount ===
      0;
  await eventually('the announcements and the rollups', isSettled, SETTLING_MS);
  // As autovacuum would have, had the rows come over a year.
  await sql.query('VACUUM ANALYZE');
  await sql.query('CHECKPOINT');

  const announcingMs = await ofNewEvents('extract(epoch FROM max(created_at) - min(created_at)) * 1000');
  const running = starting.move();
  return {
    size,
    sql,
    redisUrl,
    api,
    worker,
    announcingMs,
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

export function totalOf({ finished, waiting }: Size): number {
  return finished + waiting;
}
