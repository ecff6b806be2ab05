import pg from 'pg';
import { eventually } from '../../../support/eventually.ts';
import type { Aim } from '../sites/site.ts';

const RUN_OF_JOB = '(SELECT run_id FROM jobs WHERE id = NEW.job_id)';

/** For each table: what is watched, and the run, job, value and fencing number to note. */
const WATCHED = {
  workflows: ['INSERT OR UPDATE', 'NEW.id, NULL, NEW.stage, NULL'],
  jobs: ['INSERT OR UPDATE OF status, fence', 'NEW.run_id, NEW.id, NEW.status, NEW.fence'],
  events: ['INSERT', 'NEW.run_id, NULL, NEW.event_type, NULL'],
  journal: ['INSERT', `${RUN_OF_JOB}, NEW.job_id, NEW.position, NULL`],
  checkpoints: ['INSERT', `${RUN_OF_JOB}, NEW.job_id, NEW.tree, NULL`],
  ledger: ['INSERT', 'NEW.run_id, NEW.job_id, NEW.id, NEW.fence'],
};

export interface Write {
  /** Writes that wait for each other's locks are numbered in the order in which they got them. */
  number: number;
  at: number;
  transaction: number;
  /** The connection's application name or, in a cluster, its pod's address. */
  writer: string;
  target: keyof typeof WATCHED;
  job_id: string | null;
  value: string;
  fence: number | null;
}

const SCHEMA = `
  CREATE SCHEMA witness;
  CREATE TABLE witness.writes (
    number serial,
    at float8 DEFAULT date_part('epoch', clock_timestamp()) * 1000,
    transaction float8 DEFAULT txid_current(),
    writer text DEFAULT coalesce(nullif(current_setting('application_name'), ''), host(inet_client_addr())),
    target text, run_id uuid, job_id uuid, value text, fence integer
  );
  CREATE INDEX ON witness.writes (run_id);`;

const TRIGGERS = Object.entries(WATCHED).map(
  ([table, [operations, values]]) => `
    CREATE FUNCTION witness.${table}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      INSERT INTO witness.writes (target, run_id, job_id, value, fence) VALUES ('${table}', ${values});
      RETURN NULL;
    END $$;
    CREATE TRIGGER witness AFTER ${operations} ON ${table} FOR EACH ROW EXECUTE FUNCTION witness.${table}();`,
);

const LATEST_CLAIM = `
  SELECT job_id AS "jobId", writer AS holder, writes.fence FROM witness.writes JOIN jobs ON jobs.id = job_id
  WHERE target = 'jobs' AND value = 'running' AND writes.run_id IN (SELECT id FROM workflows WHERE issue_id = $1)
    AND assignment->>'task_index' = $2 AND role LIKE '%' || $3
  ORDER BY writes.number DESC LIMIT 1`;

/**
 * Has PostgreSQL itself note who wrote what, in which transaction. The product's tables keep only the latest state,
 * in which a stale worker's write looks like any other.
 */
export class Witness implements AsyncDisposable {
  readonly pool: pg.Pool;

  private constructor(connectionString: string) {
    this.pool = new pg.Pool({ connectionString, max: 3, connectionTimeoutMillis: 10_000 });
    // A restart of PostgreSQL ends the idle connections.
    this.pool.on('error', () => {});
  }

  static async install(databaseUrl: string): Promise<Witness> {
    const witness = new Witness(databaseUrl);
    // One table at a time, so that this cannot deadlock with the servers.
    for (const statements of [SCHEMA, ...TRIGGERS]) await witness.pool.query(statements);
    return witness;
  }

  async aimAt(issue: string, task: number, role: string): Promise<Aim> {
    const [claim] = await this.#ask<Omit<Aim, 'witness'>>(LATEST_CLAIM, issue, task - 1, role);
    if (!claim) throw new Error(`No job of ${issue} has been claimed`);
    return { ...claim, witness: this };
  }

  /** Whether the job has been claimed again, or is over. */
  async hasPassedOn({ jobId, fence }: Aim): Promise<boolean> {
    const still = `SELECT FROM jobs WHERE id = $1 AND fence = $2 AND status IN ('queued', 'running')`;
    return (await this.#ask(still, jobId, fence)).length === 0;
  }

  async isInTransaction(writer: string): Promise<boolean> {
    const open = 'SELECT FROM pg_stat_activity WHERE application_name = $1 AND backend_xid IS NOT NULL';
    return (await this.#ask(open, writer)).length > 0;
  }

  async newestEvent(): Promise<string | undefined> {
    return (await this.#ask<{ id: string }>('SELECT max(id) AS id FROM events'))[0]?.id;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.pool.end();
  }

  /** Waits out a restart. */
  async #ask<Row extends object>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return (
      await eventually('PostgreSQL to answer', () => this.pool.query<Row>(sql, values).catch(() => null))
    ).rows;
  }
}
