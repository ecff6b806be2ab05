import type { Sql } from '../../support/database.ts';
import { copyRows, idFor } from '../support/copy-rows.ts';

/** Adds whole copies of a workflow's row, each with an issue and a title of its own. */
export async function copyWorkflow(sql: Sql, id: string, copies: number): Promise<void> {
  const own = { id: idFor('copy') };
  await copyRows(sql, 'runs', `id = '${id}'`, copies, own);
  await copyRows(sql, 'workflows', `id = '${id}'`, copies, {
    ...own,
    issue_id: `'COPY-' || copy`,
    title: `title || ' ' || md5(copy::text)`,
  });
}

/** Repeats a job's first step, with its two entries, two events and ledger row, before the job's closing report. */
export async function copyStep(sql: Sql, jobId: string, copies: number): Promise<void> {
  const ofJob = `job_id = '${jobId}'`;
  const { rows } = await sql.query(`SELECT max(position) AS last FROM journal WHERE ${ofJob}`);
  const [{ last }] = rows as [{ last: number }];
  await sql.query(`UPDATE journal SET position = ${last + 2 * copies} WHERE ${ofJob} AND position = ${last}`);
  await copyRows(sql, 'journal', `${ofJob} AND position IN (1, 2)`, copies, {
    position: `${last - 3} + 2 * copy + position`,
    entry: `regexp_replace(entry, '"(call_)?id":"', '\\&' || copy || '-')`,
  });
  const stepEvents = `data ->> 'job_id' = '${jobId}' AND event_type IN ('agent_message', 'tool_call')`;
  await copyRows(
    sql,
    'events',
    `id IN (SELECT id FROM events WHERE ${stepEvents} ORDER BY id LIMIT 2)`,
    copies,
  );
  await copyRows(sql, 'ledger', `id = (SELECT id FROM ledger WHERE ${ofJob} LIMIT 1)`, copies, {
    id: 'gen_random_uuid()',
  });
}
