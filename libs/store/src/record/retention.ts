import { STEP_EVENT_TYPES } from '@amelia/contracts';
import type { EntityManager } from 'typeorm';
import type { Database } from '../database/database.ts';
import { insertEvents } from './events.ts';

// A failed workflow that is having its work taken has ended, and still has a job to do.
// A run began before it ended, and it is the beginning that has an index.
const EXPIRED = `
  SELECT id FROM all_runs JOIN runs USING (id)
  WHERE runs.created_at < now() - make_interval(days => $1)
    AND greatest(completed_at, updated_at) < now() - make_interval(days => $1)
    AND completed_at IS NOT NULL AND record_removed_at IS NULL
    AND NOT EXISTS (SELECT FROM jobs WHERE run_id = runs.id AND status IN ('queued', 'running', 'waiting'))`;

const JOBS_OF_RUN = 'SELECT id FROM jobs WHERE run_id = $1';

/** Removes the transcripts, files and artifacts of runs that ended long ago. The ledger, and what people decided, stay. */
export class Retention {
  constructor(private readonly database: Database) {}

  async expired(days: number, limit: number): Promise<string[]> {
    const rows = await this.database.manager.query<{ id: string }[]>(
      `${EXPIRED} ORDER BY runs.created_at LIMIT $2`,
      [days, limit],
    );
    return rows.map(({ id }) => id);
  }

  /** False if the run has gone on meanwhile, or another replica was first. */
  remove(runId: string, days: number): Promise<boolean> {
    return this.database.transaction(async (manager) => {
      // A resume or a fork takes the same lock, so each finds the record whole or not at all.
      await manager.query('SELECT FROM all_runs WHERE id = $1 FOR NO KEY UPDATE', [runId]);
      const stillExpired = await manager.query<unknown[]>(`${EXPIRED} AND id = $2`, [days, runId]);
      if (stillExpired.length > 0) await removeRecord(manager, runId, days);
      return stillExpired.length > 0;
    });
  }
}

async function removeRecord(manager: EntityManager, runId: string, days: number): Promise<void> {
  await manager.query('UPDATE runs SET record_removed_at = now() WHERE id = $1', [runId]);
  await manager.query(`DELETE FROM journal WHERE job_id IN (${JOBS_OF_RUN})`, [runId]);
  await manager.query(`DELETE FROM journal_gaps WHERE job_id IN (${JOBS_OF_RUN})`, [runId]);
  await manager.query(`DELETE FROM checkpoints WHERE job_id IN (${JOBS_OF_RUN})`, [runId]);
  await manager.query('DELETE FROM artifacts WHERE run_id = $1', [runId]);
  await manager.query('DELETE FROM events WHERE run_id = $1 AND event_type = ANY ($2)', [
    runId,
    STEP_EVENT_TYPES,
  ]);
  const message = `The transcript and files were removed, since retention_days is ${days}`;
  await insertEvents(manager, runId, [
    { event_type: 'record_removed', agent: 'system', message, data: { retention_days: days } },
  ]);
}
