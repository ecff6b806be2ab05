import { succeeded } from '../../support/api.ts';
import { ingest } from '../../support/ingest.ts';
import { Installation, type Layout } from '../../support/installation.ts';
import { pdfOf } from '../../support/pdf.ts';
import { type Figure, median } from '../support/figures.ts';

const LINES_A_PAGE = 40;
const WORDS_A_LINE = 11;
const VOCABULARY = 20_000;

/** From the upload of a PDF until all of it is embedded and indexed, for some pages and for ten times as many. */
export async function ingestion(layout: Layout, pages: number, rounds: number): Promise<Figure[]> {
  const few: number[] = [];
  const many: number[] = [];
  for (let round = 0; round < rounds; round++) {
    few.push(await timeToIngest(layout, pages));
    many.push(await timeToIngest(layout, 10 * pages));
  }
  return [
    {
      name: `Ingesting a PDF of ${10 * pages} pages`,
      value: median(many),
      unit: 'ms',
      baseline: { name: `${pages} pages`, value: median(few) },
      target: { kind: 'ratio', atMost: 12 },
    },
  ];
}

/** Each in a new library, so that none pays for the index that an earlier one grew. */
async function timeToIngest(layout: Layout, pages: number): Promise<number> {
  await using amelia = await Installation.start({ layout });
  succeeded(await amelia.api.request('PUT', '/knowledge/embeddings', { driver: 'api' }));
  await ingest(amelia, 'warm-up.pdf', pdfOf([['The first document makes the index.']]));

  const pdf = pdfOf(Array.from({ length: pages }, () => Array.from({ length: LINES_A_PAGE }, sentence)));
  const start = performance.now();
  const { chunks, embedded_chunks } = await ingest(amelia, 'manual.pdf', pdf);
  const elapsed = performance.now() - start;
  if (chunks < pages || embedded_chunks !== chunks) {
    throw new Error(`${pages} pages gave ${chunks} chunks, of which ${embedded_chunks} are embedded`);
  }
  return elapsed;
}

/** As in prose, a few words are common and most are rare. */
function sentence(): string {
  const word = (): string => `w${Math.floor(VOCABULARY ** Math.random())}`;
  return `${Array.from({ length: WORDS_A_LINE }, word).join(' ')}.`;
}
