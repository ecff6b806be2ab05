import { embeddingModelSchema, Revocation } from '@amelia/contracts';
import * as fc from 'fast-check';
import { beforeEach, describe, expect, it } from 'vitest';
import { Documents, Ingestions, LibrarySearch, Spaces, Vectors } from '../index.ts';
import { actor, temporaryDatabase } from '../testing/fixtures.ts';
import { moveDocuments } from './documents.ts';
import { CANDIDATES, nearestChunks } from './nearest.ts';

const modelCalled = (model) => embeddingModelSchema.parse({ model });

const database = await temporaryDatabase({});
const [documents, ingestions, library, spaces, vectors] = [
  Documents,
  Ingestions,
  LibrarySearch,
  Spaces,
  Vectors,
].map((Store) => new Store(database));

beforeEach(() => database.manager.query('DELETE FROM knowledge_documents; DELETE FROM embedding_spaces'));

async function claimed(name, content, repository = null) {
  const { document } = await documents.add({ name, repository, content: Buffer.from(content) }, actor);
  return ingestions.claim(document.id, 60);
}

async function stored(name, texts, repository = null) {
  const ingestion = await claimed(name, texts.join(), repository);
  await ingestions.storeReading(
    ingestion,
    texts.map((text) => ({ text, headings: [], page: 7 })),
    7,
  );
  await ingestions.finish(ingestion);
  return ingestion.id;
}

async function found(query, scope = null) {
  return (await library.search({ query, scope, limit: 5, mode: 'keyword' })).hits.map(({ text }) => text);
}

async function filledSpace(name) {
  await spaces.choose(modelCalled(name), actor);
  return spaces.fix((await spaces.live()).active, 2);
}

describe('search by keyword', () => {
  it.each([
    ['foo_bar.baz', 'See app.foo_bar.baz(1).'],
    ['FOO_BAR', 'Set foo_bar.'],
    ['fooBar', 'Use <fooBar> here.'],
    ['--foo-bar', 'Pass --foo-bar=3.'],
    ['foo::bar', 'Call std::foo::bar.'],
    ['foo/bar.ts', 'It is in src/foo/bar.ts.'],
    ['E-1042', 'It fails with e-1042.'],
  ])('puts %s ahead of its parts', async (query, text) => {
    await stored('a.txt', ['foo bar baz ts, foo bar baz ts, e 1042 e 1042', text, 'Something else.']);
    expect((await found(`what is ${query}?`))[0]).toBe(text);
  });

  it('needs only some of the words, in any form, and weighs the rare ones most', async () => {
    await stored('a.txt', ['server server server', 'the server', 'a server', 'It retries twice.']);
    expect((await found('how does the server retry'))[0]).toBe('It retries twice.');
  });

  it('finds a word in a script without spaces', async () => {
    await stored('a.txt', ['数据库的备份每天进行', '其他内容']);
    expect(await found('备份')).toEqual(['数据库的备份每天进行']);
  });

  it('takes any text as a passage and as a query', async () => {
    const awkward = fc.constantFrom(
      "'",
      '\\',
      '\0',
      '\ud83d',
      ':*',
      '&',
      '!',
      '(',
      '=',
      '_',
      '.',
      'é',
      'a',
      ' ',
      '"',
    );
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: awkward }), async (text) => {
        await stored('a.txt', [`${text} needle ${'x'.repeat(3_000)}`]);
        expect(await found(`needle ${text}`)).toHaveLength(1);
      }),
      { seed: 7, numRuns: 20 },
    );
  });

  it("keeps to a repository's documents and those for all, also once it has moved", async () => {
    await stored('a.txt', ['gate for all']);
    await stored('a.txt', ['gate of ours'], '/ours');
    await stored('a.txt', ['gate of theirs'], '/theirs');
    await moveDocuments(database.manager, '/ours', '/moved');

    expect((await found('gate', '/moved')).sort()).toEqual(['gate for all', 'gate of ours']);
    expect(await found('gate', '/ours')).toEqual(['gate for all']);
    expect(await found('gate')).toHaveLength(3);
  });

  it('cites the page', async () => {
    await stored('a.pdf', ['gate']);
    const { hits } = await library.search({ query: 'gate', scope: null, limit: 5, mode: 'keyword' });
    expect(hits).toMatchObject([{ citation: 'a.pdf, page 7' }]);
  });
});

it('finds the nearest of a repository whose chunks are all far from the query', async () => {
  const space = await filledSpace('flat');
  const onCircle = async (repository, count, firstAngle) => {
    const id = await stored('a.txt', Array(count).fill('text'), repository);
    const ids = await vectors.missing(space, id);
    const at = (angle) => [Math.cos(angle), Math.sin(angle)];
    await vectors.store(
      space,
      ids.map((id, index) => ({ id, embedding: at(firstAngle + index / 200) })),
    );
    return ids.slice(0, CANDIDATES);
  };
  const [theirs, ours] = [await onCircle('/theirs', 200, 0), await onCircle('/ours', 50, 2)];
  const nearest = (scope) => nearestChunks(database, { space, embedding: [1, 0], scope });

  expect(await nearest('/ours')).toEqual(ours);
  // So many that the index is used.
  await database.manager.query('UPDATE knowledge_documents SET chunks = 10000');
  expect(await nearest('/ours')).toEqual(ours);
  expect(await nearest(null)).toEqual(theirs);
});

describe('ingestion', () => {
  it('belongs to one worker, which can change nothing once the document is replaced', async () => {
    const stale = await claimed('a.txt', 'first');
    expect(await ingestions.claim(stale.id, 60)).toBeNull();

    await stored('a.txt', ['second']);

    await expect(
      ingestions.storeReading(stale, [{ text: 'first', headings: [], page: null }], null),
    ).rejects.toThrow(Revocation);
    expect(await found('first second')).toEqual(['second']);
  });

  it('keeps the version before when a new one is refused', async () => {
    const id = await stored('a.txt', ['first']);
    await ingestions.refuse(await claimed('a.txt', 'second'), 'a.txt is corrupt.');

    expect(await documents.get(id)).toMatchObject({ status: 'refused', problem: 'a.txt is corrupt.' });
    expect(await found('first')).toEqual(['first']);
  });

  it('lets all documents wait out an outage that one has met', async () => {
    const [one, other] = [await stored('a.txt', ['a']), await stored('b.txt', ['b'])];
    await spaces.choose(modelCalled('down'), actor);
    await ingestions.postpone(await ingestions.claim(one, 60), {
      problem: 'Down.',
      waitSeconds: 60,
      isShared: true,
    });

    expect(await ingestions.due(10)).toEqual([]);
    expect(await documents.get(other)).toMatchObject({ status: 'embedding', problem: 'Down.' });
  });
});

it('calls a change of model off, and drops only the vectors that are retired', async () => {
  const old = await filledSpace('old');
  const id = await stored('a.txt', ['a']);
  await spaces.choose(modelCalled('new'), actor);
  const next = await spaces.fix((await spaces.live()).next, 3);
  await spaces.settle();
  expect(await spaces.describe()).toMatchObject({ active: { model: 'old' }, next: { model: 'new' } });

  await spaces.choose(modelCalled('old'), actor);
  await database.manager.query(`UPDATE embedding_spaces SET retired_at = retired_at - interval '1 hour'`);
  await spaces.settle();

  expect(await spaces.describe()).toMatchObject({ active: { model: 'old' }, next: null });
  expect(await vectors.missing(old, id)).toHaveLength(1);
  await expect(vectors.missing(next, id)).rejects.toThrow('does not exist');
});

it('waits for a refused document before a change of model only if an earlier version is still searched', async () => {
  await filledSpace('old');
  await stored('was-good.txt', ['a']);
  for (const name of ['was-good.txt', 'never-good.txt']) {
    const ingestion = await claimed(name, '');
    await ingestions.refuse(ingestion, 'It is empty.');
    await ingestions.finish(ingestion);
  }

  await spaces.choose(modelCalled('new'), actor);

  expect(await spaces.describe()).toMatchObject({ next: { model: 'new' }, documents_left: 1 });
});
