import type pg from 'pg';
import type { Corpus } from './corpus.ts';

export const VECTORS = 'knowledge_vectors_1';
export const INDEX = `${VECTORS}_hnsw`;
export const REPOSITORIES = { '1%': 'https://git.example/small', '10%': 'https://git.example/large' };
const DOCUMENTS = 100;
const WORDS_A_CHUNK = 100;

const ADD_DOCUMENT = `
  WITH document AS (
    INSERT INTO knowledge_documents (id, repository, name, digest, bytes, chunks, embedded_chunks, due_at, added_by)
    VALUES (gen_random_uuid(), $1, $2, '', 0, $3, $3, NULL, 'benchmark') RETURNING id),
  given AS (SELECT * FROM json_to_recordset($4) AS (digest text, text text, embedding text)),
  chunk AS (
    INSERT INTO knowledge_chunks (document_id, digest, headings, text, terms)
    SELECT id, digest, '{}', text, to_tsvector('english', text) FROM document, given RETURNING id, document_id, digest)
  INSERT INTO ${VECTORS} SELECT id, document_id, embedding::vector FROM chunk JOIN given USING (digest)`;

/** Fills the product's own tables. Its index is made anew afterwards, which takes a fraction of the time. */
export async function load(client: pg.Client, corpus: Corpus, chunks: number): Promise<void> {
  const { rows } = await client.query<{ indexdef: string }>(
    'SELECT indexdef FROM pg_indexes WHERE indexname = $1',
    [INDEX],
  );
  await client.query(`DELETE FROM knowledge_documents; DROP INDEX ${INDEX}`);

  let storing: Promise<unknown> = Promise.resolve();
  for (let number = 0; number < DOCUMENTS; number++) {
    const passages = Array.from({ length: chunks / DOCUMENTS }, (_, digest) => ({
      digest,
      text: corpus.words(WORDS_A_CHUNK),
      embedding: JSON.stringify(corpus.vector()),
    }));
    await storing;
    storing = client.query(ADD_DOCUMENT, [
      repositoryOf(number),
      `${number}.md`,
      passages.length,
      JSON.stringify(passages),
    ]);
  }
  await storing;

  // The graph has to fit, or the rest of it is built on disk.
  await client.query(`SET maintenance_work_mem = '${64 + Math.ceil(chunks / 120)}MB'`);
  await client.query(`ALTER TABLE ${VECTORS} SET (parallel_workers = 1)`);
  await client.query(rows[0]?.indexdef ?? '');
  await client.query(`ALTER TABLE ${VECTORS} RESET (parallel_workers)`);
  await client.query('VACUUM ANALYZE');
}

function repositoryOf(document: number): string {
  if (document === 0) return REPOSITORIES['1%'];
  return document <= 10 ? REPOSITORIES['10%'] : 'https://git.example/others';
}
