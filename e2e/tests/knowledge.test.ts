import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GoogleSignIn, searchKnowledge, submitPlan, workflowScript } from '@amelia/scripted-model';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { succeeded } from '../support/api.ts';
import { EventSocket } from '../support/event-socket.ts';
import { eventually } from '../support/eventually.ts';
import { Installation, MODEL_KEY } from '../support/installation.ts';
import { planOf } from '../support/suite.ts';

const MANUAL = `# Fleet

## Parking

Leave the car in the basement.

## Limits

Call \`client.foo_bar.baz()\` before a trip.

## Words

The foo at the bar has a baz, and the bar has a foo.
`;

let amelia, google, embeddings;

beforeAll(async () => {
  google = await GoogleSignIn.start();
  amelia = await Installation.create({
    replicas: 1,
    env: { OPENAI_API_KEY: MODEL_KEY, GOOGLE_CLOUD_PROJECT: 'acme' },
  });
  amelia.env.GOOGLE_APPLICATION_CREDENTIALS = join(amelia.folder, 'credentials.json');
  writeFileSync(amelia.env.GOOGLE_APPLICATION_CREDENTIALS, google.credentials());
  ({ embeddings } = amelia.model);
  embeddings.synonyms = { automobile: 'car', cellar: 'basement' };
  await amelia.start();
});
afterEach(() => {
  embeddings.intercept = () => {};
  embeddings.calls.length = 0;
});
afterAll(() => Promise.all([amelia?.remove(), google?.[Symbol.asyncDispose]()]));

const upload = (name, text, scope = {}) =>
  amelia.api.post(`/knowledge?${new URLSearchParams({ name, ...scope })}`, text);
const list = async () => succeeded(await amelia.api.get('/knowledge'));
const search = async (query, more = {}) =>
  succeeded(await amelia.api.post('/knowledge/search', { query, ...more }));
const choose = async (model) => succeeded(await amelia.api.request('PUT', '/knowledge/embeddings', model));
const embedded = () => embeddings.calls.flatMap(({ texts }) => texts);
const spending = async () =>
  succeeded(await amelia.api.get('/usage')).by_role.find(({ name }) => name === 'embedding');
const isReady = ({ status }) => status === 'ready';

function until({ id }, condition) {
  return eventually('the document to get there', async () => {
    const document = succeeded(await amelia.api.get(`/knowledge/${id}`));
    return condition(document) && document;
  });
}

async function add(name, text, scope, condition = isReady) {
  return until(succeeded(await upload(name, text, scope)).document, condition);
}

it('finds a paraphrase and an exact identifier, cites both, and has every token in the ledger', async () => {
  using socket = await EventSocket.open(amelia.urlsOf('events')[0]);
  expect(await add('fleet.md', MANUAL)).toMatchObject({ chunks: 3, embedded_chunks: 3, problem: null });
  expect(embeddings.calls).toMatchObject([
    { model: 'text-embedding-3-small', authorization: `Bearer ${MODEL_KEY}` },
  ]);
  // The three passages with their headings have 34 words, at $0.02 a million.
  expect(await spending()).toMatchObject({
    calls: 1,
    input_tokens: 34,
    cost_usd_exact: '0.00000068',
    estimated_calls: 0,
  });

  expect((await search('automobile cellar', { mode: 'keyword' })).hits).toEqual([]);
  const paraphrase = await search('automobile cellar');
  expect(paraphrase).toMatchObject({ mode: 'hybrid', notice: null });
  expect(paraphrase.hits[0]).toMatchObject({ citation: 'fleet.md > Fleet > Parking', found_by: ['vector'] });
  expect((await search('foo_bar.baz', { mode: 'vector' })).hits[0].headings).toEqual(['Fleet', 'Words']);
  expect((await search('foo_bar.baz')).hits[0].headings).toEqual(['Fleet', 'Limits']);
  expect((await spending()).calls).toBe(4);
  await eventually('word of the change', () => socket.messages.some(({ type }) => type === 'knowledge'));
  expect(socket.messages).toContainEqual({ type: 'knowledge' });
});

it('charges nothing for an unchanged file, and only for the changed passages of an edited one', async () => {
  expect(succeeded(await upload('fleet.md', MANUAL))).toMatchObject({
    outcome: 'unchanged',
    document: { status: 'ready' },
  });
  expect(await add('fleet.md', MANUAL.replace('a trip', 'a journey'))).toMatchObject({
    chunks: 3,
    embedded_chunks: 3,
  });

  expect(embedded()).toEqual([expect.stringContaining('a journey')]);
  expect((await search('trip', { mode: 'keyword' })).hits).toEqual([]);
});

it('refuses a file by name and cause', async () => {
  expect(await upload('empty.md', '')).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining('empty.md') },
  });
  const broken = await add('broken.pdf', '%PDF-1.7 and no more', {}, ({ status }) => status === 'refused');
  expect(broken.problem).toMatch(/^broken.pdf is corrupt/);
  succeeded(await amelia.api.request('DELETE', `/knowledge/${broken.id}`));
  expect((await amelia.api.get(`/knowledge/${broken.id}`)).status).toBe(404);
});

it('searches by keyword during an outage, says so without the key, and loses nothing', async () => {
  embeddings.intercept = () => ({ status: 503, body: { error: { message: `Overloaded for ${MODEL_KEY}` } } });
  const waiting = await add(
    'tyres.txt',
    'Winter tyres are in the shed.',
    {},
    ({ problem }) => problem !== null,
  );
  expect(waiting).toMatchObject({
    status: 'embedding',
    problem: expect.stringContaining('503 (Overloaded for …)'),
  });
  expect(await search('tyres')).toMatchObject({
    mode: 'keyword',
    notice: expect.stringMatching(/keyword only.*503/),
    hits: [{ document: 'tyres.txt' }],
  });

  embeddings.intercept = () => {};
  expect(await until(waiting, isReady)).toMatchObject({ embedded_chunks: 1, problem: null });
});

it('stops at a budget before the call, and goes on once that is lifted', async () => {
  const repository = 'https://git.example/acme/thrifty';
  const budget = succeeded(
    await amelia.api.request('PUT', '/budgets', { repository, period: 'day', limit_usd: '0.00000001' }),
  );
  const waiting = await add('costs.txt', 'Spend nothing.', { repository }, ({ problem }) => problem !== null);
  expect(waiting.problem).toContain(`the daily budget of ${repository}`);
  expect(embeddings.calls).toEqual([]);

  succeeded(await amelia.api.request('DELETE', `/budgets/${budget.id}`));
  await until(waiting, isReady);
});

it('goes on after kill -9, and buys only the call in flight again', async () => {
  const sections = Array.from({ length: 70 }, (_, index) => `# Part ${index}\n\nRule number ${index}.\n`);
  embeddings.intercept = () => (embeddings.calls.length === 2 ? new Promise(() => {}) : undefined);
  const { document } = succeeded(await upload('rules.md', sections.join('\n')));
  await eventually('the second call', () => embeddings.calls.length === 2);
  expect(await until(document, () => true)).toMatchObject({
    status: 'embedding',
    chunks: 70,
    embedded_chunks: 32,
  });

  await amelia.stop('SIGKILL');
  await amelia.start();

  expect(await until(document, isReady)).toMatchObject({ chunks: 70, embedded_chunks: 70 });
  expect(embeddings.calls.map(({ texts }) => texts.length)).toEqual([32, 32, 32, 6]);
  expect(new Set(embedded()).size).toBe(70);
  expect((await spending()).estimated_calls).toBe(1);
  succeeded(await amelia.api.request('DELETE', `/knowledge/${document.id}`));
});

it("lets an Architect search its repository's documents alone, and cite only what it found", async () => {
  const [ours, theirs] = [amelia.repository(), amelia.repository()];
  await add('ours.md', '# Keys\n\nOur gate code is on the wall.', { worktree_path: ours.path });
  await add('theirs.md', '# Keys\n\nTheir gate code is secret.', { worktree_path: theirs.path });
  const citing = (...sources) => submitPlan({ ...planOf('Open the gate'), sources });
  amelia.model.script = workflowScript({
    architect: [searchKnowledge('gate code'), citing('theirs.md > Keys'), citing('ours.md > Keys')],
  });

  const workflow = await amelia.workflow(ours);
  const { plan, token_usage } = await workflow.reaches('blocked');

  const [found, refused] = (await workflow.record())[0].entries.filter(({ type }) => type === 'tool_result');
  expect(found.content).toMatch(/^<passage>\nSource: ours.md > Keys\n\nOur gate code/);
  expect(found.content).toContain('Source: fleet.md');
  expect(found.content).not.toMatch(/theirs|costs\.txt/);
  expect(refused).toMatchObject({ is_error: true, content: expect.stringContaining('"theirs.md > Keys"') });
  expect(plan.sources).toEqual(['ours.md > Keys']);
  expect(token_usage.calls).toBe(4);
  expect((await amelia.api.get(`/workflows/${workflow.id}/trajectory`)).status).toBe(200);
});

it('searches with the old model until one on Vertex, of other dimensions, has every document', async () => {
  const held = Promise.withResolvers();
  embeddings.intercept = ({ provider, texts }) =>
    provider === 'vertex' && texts[0].includes('tyres') ? held.promise : undefined;
  const searchedWith = async () => {
    expect(await search('automobile cellar')).toMatchObject({
      mode: 'hybrid',
      hits: expect.arrayContaining([expect.objectContaining({ headings: ['Fleet', 'Parking'] })]),
    });
    return embeddings.calls.findLast(({ texts }) => texts[0] === 'automobile cellar');
  };

  await choose({ driver: 'vertex', model: 'text-embedding-005', dimensions: 3_072 });
  await eventually('all but one', async () => (await list()).embeddings.documents_left === 1);
  expect(await searchedWith()).toMatchObject({ model: 'text-embedding-3-small' });

  held.resolve();
  await eventually('the change', async () => (await list()).embeddings.next === null);
  expect(await searchedWith()).toMatchObject({
    model: 'text-embedding-005',
    dimensions: 3_072,
    authorization: expect.stringContaining('ya29.'),
  });
});

it('works by keyword with no embedding endpoint, and says so', async () => {
  await choose({ driver: 'none' });
  await add('plain.txt', 'Nothing embeds this.');

  expect(await search('embeds')).toMatchObject({
    mode: 'keyword',
    notice: expect.stringContaining('chose to have no embedding endpoint'),
    hits: [{ citation: 'plain.txt, page 1' }],
  });
  expect(embeddings.calls).toEqual([]);
});
