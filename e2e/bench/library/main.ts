import { onPostgres, short } from '../support/benchmark.ts';
import { DIMENSIONS } from './corpus.ts';
import { ingestion } from './ingestion.ts';
import { search } from './search.ts';

const { chunks, queries, pages, rounds } = short
  ? { chunks: 3_000, queries: 10, pages: 5, rounds: 1 }
  : { chunks: 100_000, queries: 50, pages: 100, rounds: 3 };

await onPostgres(`${chunks} chunks of ${DIMENSIONS} dimensions`, () => search(chunks, queries));
await onPostgres('Ingesting a document', () => ingestion('postgres', pages, rounds));
