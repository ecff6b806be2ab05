import type { JournalEntry, WorkflowEvent } from '@amelia/contracts';
import type pg from 'pg';
import type { LedgerRow } from '../../ledger-rows.ts';
import type { Write } from './witness.ts';

export interface StoredJob {
  id: string;
  role: string;
  status: string;
  assignment: { kind: string; tree?: string | null; round?: number; plan?: { version: number } };
  journal: JournalEntry[];
}

export type StoredEvent = Pick<WorkflowEvent, 'id' | 'sequence' | 'event_type' | 'message' | 'data'> & {
  at: number;
};

export interface StoredWorkflow {
  id: string;
  status: string;
  stage: string;
  /** Oldest first, as are the others. */
  jobs: StoredJob[];
  events: StoredEvent[];
  ledger: (LedgerRow & { job_id: string })[];
  writes: Write[];
}

const all = (select: string): string => `(SELECT coalesce(json_agg(found), '[]') FROM (${select}) found)`;

const WORKFLOWS = `
  SELECT id, status, stage,
    ${all(`
      SELECT id, role, status, assignment,
        (SELECT coalesce(json_agg(entry::json ORDER BY position), '[]') FROM journal WHERE job_id = jobs.id) AS journal
      FROM jobs WHERE run_id = workflows.id ORDER BY number`)} AS jobs,
    ${all(`
      SELECT id::text, sequence, event_type, message, data, date_part('epoch', created_at) * 1000 AS at
      FROM events WHERE run_id = workflows.id ORDER BY events.id`)} AS events,
    ${all(`
      SELECT job_id, input_tokens, output_tokens, cache_read_tokens, cache_creation_tokens, cost_usd::text, estimated
      FROM ledger WHERE run_id = workflows.id ORDER BY opened_at`)} AS ledger,
    ${all('SELECT * FROM witness.writes WHERE run_id = workflows.id ORDER BY number')} AS writes
  FROM workflows WHERE issue_id = $1`;

export async function storedWorkflow(sql: pg.ClientBase, issue: string): Promise<StoredWorkflow> {
  const { rows } = await sql.query<StoredWorkflow>(WORKFLOWS, [issue]);
  if (!rows[0] || rows.length > 1) throw new Error(`The database has ${rows.length} workflows for ${issue}`);
  return rows[0];
}
