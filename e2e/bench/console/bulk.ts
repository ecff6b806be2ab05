import type { Sql } from '../../support/database.ts';

/** Adds whole copies of a workflow's row, each with an issue and a title of its own. */
export async function copyWorkflow(sql: Sql, id: string, copies: number): Promise<void> {
  const own = { id: `(left(md5(copy::text), 12) || '40008000' || lpad(copy::text, 12, '0'))::uuid` };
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

/** `changes` gives some columns an expression, in which `copy` counts from 1. */
async function copyRows(
  sql: Sql,
  table: string,
  where: string,
  copies: number,
  changes: Record<string, string> = {},
): Promise<void> {
  const { rows } = await sql.query(`
    SELECT attname AS name FROM pg_attribute
    WHERE attrelid = '${table}'::regclass AND attnum > 0 AND NOT attisdropped AND attidentity = '' AND attgenerated = ''`);
  const columns = (rows as { name: string }[]).map(({ name }) => name);
  await sql.query(`
    INSERT INTO ${table} (${columns.map((name) => `"${name}"`).join()})
    SELECT ${columns.map((name) => changes[name] ?? `"${name}"`).join()}
    FROM ${table}, generate_series(1, ${copies}) AS copy WHERE ${where}`);
}
