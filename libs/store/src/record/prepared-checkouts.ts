import { LIMITS, MANIFEST_PART } from '@amelia/contracts';
import type { Database } from '../database/database.ts';
import { type Lease, LEASED_JOB } from '../jobs/leases.ts';

// Of two that jobs finish at the same moment, everyone gets the same.
const SEALED = `
  SELECT job_id FROM prepared_checkouts WHERE run_id = $1 AND key = $2 AND sealed_at IS NOT NULL
  ORDER BY sealed_at, job_id LIMIT 1`;

const USE = {
  name: 'use_prepared_checkout',
  text: `UPDATE prepared_checkouts SET used_at = now() WHERE job_id = (${SEALED}) RETURNING job_id`,
};

const PART = {
  name: 'read_prepared_part',
  text: `SELECT content FROM prepared_parts WHERE job_id = (${SEALED}) AND number = $3`,
};

// An agent acts only after a model call or a journal entry, so until then its runner can be believed.
const KEEP = {
  name: 'keep_prepared_part',
  text: `
    WITH job AS (${LEASED_JOB}),
    checkout AS (
      INSERT INTO prepared_checkouts (job_id, run_id, key, sealed_at)
      SELECT id, run_id, $3, CASE WHEN $4 = ${MANIFEST_PART} THEN clock_timestamp() END FROM job
      WHERE NOT EXISTS (SELECT FROM journal WHERE job_id = job.id)
        AND NOT EXISTS (SELECT FROM ledger WHERE run_id = job.run_id AND job_id = job.id)
        AND NOT EXISTS (SELECT FROM prepared_checkouts WHERE run_id = job.run_id AND key = $3 AND sealed_at IS NOT NULL)
      ON CONFLICT (job_id) DO UPDATE SET (key, sealed_at, used_at) = (excluded.key, excluded.sealed_at, now())
      RETURNING job_id)
    INSERT INTO prepared_parts (job_id, number, content) SELECT job_id, $4, $5 FROM checkout
    ON CONFLICT (job_id, number) DO UPDATE SET content = excluded.content
    RETURNING number`,
};

const PRUNE = `
  WITH kept AS (
    SELECT job_id, sum((SELECT sum(octet_length(content)) FROM prepared_parts WHERE job_id = checkout.job_id))
      OVER (ORDER BY used_at DESC, job_id) AS bytes_so_far
    FROM prepared_checkouts AS checkout
    WHERE used_at > now() - make_interval(hours => $1)
      AND EXISTS (SELECT FROM all_runs WHERE id = checkout.run_id AND completed_at IS NULL)
      AND (sealed_at IS NOT NULL OR EXISTS (SELECT FROM jobs WHERE id = checkout.job_id AND status IN ('queued', 'running'))))
  DELETE FROM prepared_checkouts WHERE job_id NOT IN (SELECT job_id FROM kept WHERE bytes_so_far <= $2)`;

/** Each run's clone and setup, for its later jobs. `key` stands for all that they were made from. */
export class PreparedCheckouts {
  constructor(private readonly database: Database) {}

  /** Whether there is one. If so, its time to expire begins again. */
  async use(runId: string, key: string): Promise<boolean> {
    return (await this.database.run(USE, [runId, key])).length > 0;
  }

  async part(runId: string, key: string, number: number): Promise<Buffer | null> {
    return (await this.database.run<{ content: Buffer }>(PART, [runId, key, number]))[0]?.content ?? null;
  }

  /** False if the job's agent may have run, the run has one already, or the lease is lost. */
  async keep({ jobId, fence }: Lease, key: string, number: number, content: Uint8Array): Promise<boolean> {
    return (await this.database.run(KEEP, [jobId, fence, key, number, content])).length > 0;
  }

  /** Removes those that are unfinished, long unused or of a run that has ended, then the least recently used. */
  async prune(roomBytes: number = LIMITS.allPreparedBytes): Promise<void> {
    await this.database.manager.query(PRUNE, [LIMITS.preparedUnusedHours, roomBytes]);
  }
}
