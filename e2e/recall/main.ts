import { type KnowledgeHit, knowledgeResultSchema, type SearchMode } from '@amelia/contracts';
import { succeeded } from '../support/api.ts';
import { ingest } from '../support/ingest.ts';
import { Installation } from '../support/installation.ts';
import { manuals } from './manuals.ts';
import { type Question, QUESTIONS } from './questions.ts';
import { MODEL, serveSentenceEncoder } from './sentence-encoder.ts';

const HITS = 5;
const MODES: SearchMode[] = ['keyword', 'vector', 'hybrid'];

const files = manuals();
using encoder = await serveSentenceEncoder();
await using amelia = await Installation.start({ layout: 'postgres' });
succeeded(
  await amelia.api.request('PUT', '/knowledge/embeddings', { model: MODEL, base_url: encoder.baseUrl }),
);

let chunks = 0;
for (const [name, bytes] of files) {
  console.log(`Adding ${name}.`);
  chunks += (await ingest(amelia, name, bytes)).chunks;
}
console.log(`Recall at ${HITS}, on ${files.size} documents in ${chunks} chunks, with ${MODEL}.`);
console.log(`The ${QUESTIONS.length} questions are model-labelled.`);

const rows: Record<string, object> = {};
for (const mode of MODES) {
  const answered = new Set<Question>();
  for (const question of QUESTIONS) {
    if ((await search(question, mode)).some((hit) => answers(hit, question))) answered.add(question);
    else if (process.argv.includes('--misses')) console.log(`${mode} misses: ${question.query}`);
  }
  const share = (kind: Question['kind']): string => {
    const asked = QUESTIONS.filter((question) => question.kind === kind);
    return `${asked.filter((question) => answered.has(question)).length} of ${asked.length}`;
  };
  const recall = answered.size / QUESTIONS.length;
  rows[mode] = { paraphrases: share('paraphrase'), identifiers: share('identifier'), recall };
}
console.table(rows);

async function search({ query }: Question, mode: SearchMode): Promise<KnowledgeHit[]> {
  const answer = await amelia.api.post('/knowledge/search', { query, mode, limit: HITS });
  const result = knowledgeResultSchema.parse(succeeded(answer));
  if (result.mode !== mode) throw new Error(`Searched by ${result.mode}, not by ${mode}: ${result.notice}`);
  return result.hits;
}

function answers({ document, text }: KnowledgeHit, question: Question): boolean {
  return document === question.document && text.replace(/\s+/g, ' ').includes(question.mark);
}
