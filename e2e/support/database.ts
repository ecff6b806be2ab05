import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { vector } from '@electric-sql/pglite-pgvector';
import type { Installation } from './installation.ts';
import { connect } from './postgres.ts';

export interface Sql {
  query(text: string): Promise<{ rows: unknown[] }>;
}

/** The server must have stopped, since the embedded database takes one process only. */
export function openEmbedded({ dataDirectory }: Installation): Promise<PGlite> {
  return PGlite.create({ dataDir: join(dataDirectory, 'database'), extensions: { vector } });
}

/** On either database. The server is stopped meanwhile. */
export async function inDatabase(amelia: Installation, work: (sql: Sql) => Promise<void>): Promise<void> {
  await amelia.stop('SIGTERM');
  {
    const url = amelia.env.AMELIA_DATABASE_URL;
    await using sql = url ? await connect(url) : await openEmbedded(amelia);
    await work(sql);
  }
  await amelia.start();
}
