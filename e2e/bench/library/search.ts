import { knowledgeResultSchema } from '@amelia/contracts';
import { type Connection, nearestChunks } from '@amelia/store/nearest';
import type pg from 'pg';
import { type Figure, median, timeMs } from '../support/figures.ts';
import { succeeded } from '../../support/api.ts';
import { ingest } from '../../support/ingest.ts';
import { Installation } from '../../support/installation.ts';
import { connect } from '../../support/postgres.ts';
import { Corpus, DIMENSIONS } from './corpus.ts';
import { INDEX, load, REPOSITORIES, VECTORS } from './load.ts';

const TOP = 10;
const LEAST_RECALL_PERCENT = 95;

const EXACT = `
  SELECT chunk_id AS id FROM ${VECTORS}
  WHERE $1::text IS NULL OR document_id IN (SELECT id FROM knowledge_documents WHERE repository = $1)
  ORDER BY (embedding <=> $2::vector) + 0 LIMIT ${TOP}`;

interface Library {
  amelia: Installation;
  client: pg.Client;
  corpus: Corpus;
  queries: number;
}

export async function search(chunks: number, queries: number): Promise<Figure[]> {
  await using amelia = await Installation.start({ layout: 'postgres' });
  await ingest(amelia, 'first.txt', Buffer.from('The first document makes the table and its index.'));
  await using client = await connect(amelia.env.AMELIA_DATABASE_URL);

  const library = { amelia, client, corpus: new Corpus(chunks), queries };
  await load(client, library.corpus, chunks);

  const figures: Figure[] = [];
  for (const [name, scope] of Object.entries({ all: null, ...REPOSITORIES }))
    figures.push(...(await byVector(library, name, scope)));
  for (const mode of ['keyword', 'hybrid'])
    figures.push({ name: `Through the API, ${mode}`, value: await timeApi(library, mode), unit: 'ms' });
  return figures;
}

async function byVector(
  { client, corpus, queries }: Library,
  name: string,
  scope: string | null,
): Promise<Figure[]> {
  const embeddings = Array.from({ length: queries }, () => corpus.vector());
  const space = { id: 1, dimensions: DIMENSIONS };
  const scansBefore = await scansOfIndex(client);
  const found = await timeEach(embeddings, (embedding) =>
    nearestChunks(connection(client), { space, embedding, scope }),
  );
  const indexScans = (await scansOfIndex(client)) - scansBefore;
  const exact = await timeEach(embeddings, (embedding) =>
    client.query<{ id: string }>(EXACT, [scope, JSON.stringify(embedding)]),
  );
  const recalled = exact.results.flatMap(({ rows }, index) =>
    rows.filter(({ id }) => found.results[index]?.slice(0, TOP).includes(id)),
  );
  return [
    {
      name: `By vector, among ${name}`,
      value: found.medianMs,
      unit: 'ms',
      baseline: { name: 'exact scan', value: exact.medianMs },
      ...(scope === null && { target: { kind: 'speed-up', atLeast: 10 } }),
    },
    {
      name: `  Recall at ${TOP}`,
      value: (100 * recalled.length) / (TOP * queries),
      unit: '%',
      target: { kind: 'floor', atLeast: LEAST_RECALL_PERCENT },
    },
    {
      name: '  Scans of the index',
      value: indexScans,
      unit: 'count',
      ...(scope === null && { target: { kind: 'floor', atLeast: queries } }),
    },
  ];
}

async function timeApi({ amelia, corpus, queries }: Library, mode: string): Promise<number> {
  amelia.model.embeddings.intercept = () => ({
    status: 200,
    body: { data: [{ embedding: corpus.vector() }] },
  });
  const asked = Array.from({ length: queries }, () => corpus.words(5));
  const { results, medianMs } = await timeEach(asked, (query) =>
    amelia.api.post('/knowledge/search', { query, mode }),
  );
  if (results.some((answer) => knowledgeResultSchema.parse(succeeded(answer)).mode !== mode))
    throw new Error(`A ${mode} search was made in another way`);
  return medianMs;
}

async function timeEach<Input, Result>(
  inputs: Input[],
  work: (input: Input) => Promise<Result>,
): Promise<{ results: Result[]; medianMs: number }> {
  const results: Result[] = [];
  const timesMs: number[] = [];
  for (const input of inputs) timesMs.push(await timeMs(async () => results.push(await work(input))));
  return { results, medianMs: median(timesMs) };
}

async function scansOfIndex(client: pg.Client): Promise<number> {
  await client.query('SELECT pg_stat_force_next_flush()');
  const { rows } = await client.query<{ idx_scan: string }>(
    'SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = $1',
    [INDEX],
  );
  return Number(rows[0]?.idx_scan);
}

function connection(client: pg.Client): Connection {
  const manager = {
    query: async <Rows>(text: string, values?: unknown[]) => (await client.query(text, values)).rows as Rows,
  };
  return {
    manager,
    async transaction(work) {
      await client.query('BEGIN');
      return work(manager).finally(() => client.query('COMMIT'));
    },
  };
}
