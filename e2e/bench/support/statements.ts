import type { Installation } from '../../support/installation.ts';
import { connect } from '../../support/postgres.ts';

/** Has `pg_stat_statements` count, which takes a restart of PostgreSQL. The server must have stopped. */
export async function countStatements({ env, servers }: Installation): Promise<void> {
  {
    await using sql = await connect(env.AMELIA_DATABASE_URL);
    await sql.query(`ALTER SYSTEM SET shared_preload_libraries = 'pg_stat_statements'`);
    await sql.query('CREATE EXTENSION pg_stat_statements');
  }
  await servers?.restartPostgres();
}
