import { mkdirSync } from 'node:fs';
import { openEmbedded } from '../../../support/database.ts';
import type { Installation } from '../../../support/installation.ts';
import { connect as connectToPostgres } from '../../../support/postgres.ts';

export interface Connection extends AsyncDisposable {
  /** Takes any number of statements, and returns the rows of the last. */
  run<Row>(sql: string): Promise<Row[]>;
}

/** Each table's rows, by their primary keys, or whole where it has none. */
export type Keys = Record<string, { columns: string; rows: string[] }>;

const TABLES = `
  SELECT relname AS name, (
    SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
    WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped AND (conkey IS NULL OR attnum = ANY (conkey))
  ) AS columns
  FROM pg_class LEFT JOIN pg_constraint ON conrelid = pg_class.oid AND contype = 'p'
  WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace`;

/** A parent table, what lasts for moments, and a cache that holds one machine's files. */
const MAY_BE_EMPTY = /^(all_runs|workers|login_codes|workflow_count_changes|prepared_\w+)$/;

/** To the database of an installation that is not running. */
export async function connect(amelia: Installation): Promise<Connection> {
  if (amelia.env.AMELIA_DATABASE_URL) {
    const client = await connectToPostgres(amelia.env.AMELIA_DATABASE_URL);
    return {
      run: async <Row>(sql: string) => ([await client.query(sql)].flat().at(-1)?.rows ?? []) as Row[],
      [Symbol.asyncDispose]: () => client.end(),
    };
  }
  mkdirSync(amelia.dataDirectory, { recursive: true });
  const embedded = await openEmbedded(amelia);
  return {
    run: async <Row>(sql: string) => ((await embedded.exec(sql)).at(-1)?.rows ?? []) as Row[],
    [Symbol.asyncDispose]: () => embedded.close(),
  };
}

/** With `earlier`, its tables are read by the columns that they had then. */
export async function keysOf(database: Connection, earlier?: Keys): Promise<Keys> {
  const tables = earlier
    ? Object.entries(earlier).map(([name, { columns }]) => ({ name, columns }))
    : await database.run<{ name: string; columns: string }>(TABLES);
  const keys: Keys = {};
  for (const { name, columns } of tables) {
    const rows = await database.run<{ key: string }>(
      `SELECT ROW(${columns})::text AS key FROM ONLY public.${name}`,
    );
    keys[name] = { columns, rows: rows.map(({ key }) => key) };
  }
  return keys;
}

export function unfilledTables(keys: Keys): string[] {
  return Object.keys(keys).filter((table) => keys[table]?.rows.length === 0 && !MAY_BE_EMPTY.test(table));
}
