import pg from 'pg';

export type Connection = pg.Client & AsyncDisposable;

export async function connect(url: string | undefined): Promise<Connection> {
  // Without one, the client would try whatever server the machine has.
  if (!url) throw new Error('This installation has no PostgreSQL.');
  const client = new pg.Client(url);
  await client.connect();
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.end() });
}

/** The one number that a query gives. */
export async function numberFrom(sql: pg.Client, text: string, values: unknown[] = []): Promise<number> {
  const { rows } = await sql.query<unknown[]>({ text, values, rowMode: 'array' });
  return Number(rows[0]?.[0]);
}
