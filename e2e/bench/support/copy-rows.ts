import type { Sql } from '../../support/database.ts';

/** SQL for a well-formed id that follows from a number, and is in no order with its neighbours. */
export function idFor(number: string): string {
  return `(left(md5((${number})::text), 12) || '40008000' || lpad((${number})::text, 12, '0'))::uuid`;
}

/** `changes` gives some columns an expression, in which `copy` counts from 1. */
export async function copyRows(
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
