import pg from 'pg';
import type { Installation } from '../../support/installation.ts';

/** The first row of a statement on the installation's PostgreSQL, or an empty one. */
export async function queryServer<Row extends object>({ env }: Installation, sql: string): Promise<Row> {
  if (!env.AMELIA_DATABASE_URL) throw new Error('The embedded database takes no connection from outside.');
  const client = new pg.Client(env.AMELIA_DATABASE_URL);
  await client.connect();
  try {
    return (await client.query<Row>(sql)).rows[0] ?? ({} as Row);
  } finally {
    await client.end();
  }
}
