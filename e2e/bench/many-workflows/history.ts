import type { Sql } from '../../support/database.ts';
import { copyRows, idFor } from '../support/copy-rows.ts';

export interface Size {
  finished: number;
  waiting: number;
}

/** The ids of a real workflow of each sort. */
export type Originals = Record<keyof Size, string>;

/** All copies began in this year. */
export const YEAR = 2025;
export const REPOSITORY_KEY_PREFIX = 'https://git.example/project-';

const REPOSITORIES = 20;
const PEOPLE = 50;
/** So that waiting workflows lie between finished ones. */
const BATCH: Size = { finished: 1_000, waiting: 100 };

/** Adds copies of the originals, with their jobs, events and ledger rows, until the database has `wanted`. */
export async function grow(sql: Sql, originals: Originals, present: Size, wanted: Size): Promise<void> {
  const size = { ...present };
  while (size.finished < wanted.finished || size.waiting < wanted.waiting) {
    for (const sort of ['finished', 'waiting'] as const) {
      const copies = Math.min(BATCH[sort], wanted[sort] - size[sort]);
      await copyWhole(sql, originals[sort], size.finished + size.waiting, copies);
      size[sort] += copies;
    }
  }
}

async function copyWhole(sql: Sql, original: string, numberBefore: number, copies: number): Promise<void> {
  const number = `(copy + ${numberBefore})`;
  const id = idFor(number);
  const began = `timestamptz '${YEAR}-01-01Z' + ${number} * 7919::bigint % 520000 * interval '1 minute'`;
  const moved = (...columns: string[]): Record<string, string> =>
    Object.fromEntries(
      columns.map((column) => [
        column,
        `${began} + (${column} - (SELECT created_at FROM runs WHERE id = '${original}'))`,
      ]),
    );
  const repository = `'${REPOSITORY_KEY_PREFIX}' || ${number} % ${REPOSITORIES}`;
  const jobId = (column: string): string => `md5(${column}::text || ${number})::uuid`;
  const ofRun = `run_id = '${original}'`;

  // What the triggers would work out row by row is in the originals already.
  await sql.query('BEGIN; SET LOCAL session_replication_role = replica');
  await copyRows(sql, 'runs', `id = '${original}'`, copies, { id, created_at: began });
  await copyRows(sql, 'run_totals', ofRun, copies, { run_id: id });
  await copyRows(sql, 'jobs', ofRun, copies, {
    id: jobId('id'),
    run_id: id,
    origin_hash: `md5(${repository})::uuid`,
    ...moved('created_at', 'queued_at', 'running_since'),
  });
  await copyRows(sql, 'events', ofRun, copies, { id: `nextval('event_ids')`, run_id: id });
  await copyRows(sql, 'ledger', ofRun, copies, {
    id: 'gen_random_uuid()',
    run_id: id,
    job_id: jobId('job_id'),
    model: `'model-' || ${number} % 4`,
    rolled_up: 'false',
    ...moved('opened_at', 'settled_at'),
  });
  await sql.query('SET LOCAL session_replication_role = origin');
  await copyRows(sql, 'workflows', `id = '${original}'`, copies, {
    id,
    issue_id: `'COPY-' || ${number}`,
    title: `title || ' ' || md5(${number}::text)`,
    repository,
    repository_key: repository,
    requester: `json_build_object('name', 'Person ' || ${number} % ${PEOPLE}, 'ids', '[]'::json)`,
    ...moved('created_at', 'updated_at', 'started_at', 'completed_at'),
  });
  await sql.query('COMMIT');
}
