import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { succeeded, Workflow } from '../support/api.ts';
import { GitHubStandIn } from '../support/github/index.ts';
import { Installation, MODEL_KEY } from '../support/installation.ts';
import { Repository } from '../support/repository.ts';
import { Places } from './support/database/places.ts';
import { connect, keysOf, unfilledTables } from './support/database/tables.ts';
import { Release } from './support/releases.ts';

const cases = Release.all().flatMap((release) =>
  ['embedded', 'postgres'].map((layout) => [release.name, layout, release]),
);

describe.each(cases)('the database of %s, opened as %s', (_, layout, release) => {
  let amelia, github, worktree, answers, stored;

  beforeAll(async () => {
    github = await GitHubStandIn.start();
    const env = {
      ...github.environment,
      OPENAI_API_KEY: MODEL_KEY,
      AMELIA_SWEEP_SECONDS: '0',
    };
    amelia = await Installation.create({ layout, env });
    github.repository().hosted.git('fetch', release.path('hosted.bundle'), '+refs/heads/*:refs/heads/*');
    new Repository(amelia.folder).git('clone', '--branch=trunk', release.path('worktree.bundle'), 'worktree');
    worktree = new Repository(join(amelia.folder, 'worktree'));

    const places = new Places(amelia.folder, github.url);
    answers = JSON.parse(places.putIn(release.read('answers.json.gz')));
    // A person's role is not stored: it follows from the settings for sign-in.
    for (const person of answers['/people'].people) delete person.role;
    await using database = await connect(amelia);
    // The suite's embedded databases begin with today's schema.
    await database.run('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
    await database.run(places.putIn(release.read('database.sql.gz')));
    stored = await keysOf(database);
  });
  afterAll(() => Promise.all([amelia?.remove(), github?.[Symbol.asyncDispose]()]));

  it('has rows in every table', () => {
    expect(unfilledTables(stored)).toEqual([]);
  });

  it('is migrated, and keeps every row', async () => {
    // It opens the database with no server, whose routines would clear away what has aged since the release.
    expect(await amelia.cli(['config', 'profile', 'list'])).toMatchObject({ status: 0, stderr: '' });

    await using database = await connect(amelia);
    for (const [table, { rows }] of Object.entries(await keysOf(database, stored)))
      expect(rows, table).toEqual(expect.arrayContaining(stored[table].rows));
  });

  it('gives every answer that it gave then, with trajectories and diffs', async () => {
    await amelia.start();
    for (const [path, then] of Object.entries(answers)) {
      const now = withoutAnnouncements(succeeded(await amelia.api.get(path)));
      expect.soft({ answer: now }, path).toMatchObject({ answer: withoutAnnouncements(then) });
    }
    const found = succeeded(await amelia.api.post('/knowledge/search', { query: 'German greetings' }));
    expect(JSON.stringify(found)).toContain('Grüße, 世界');
  });

  it('completes the workflow that was waiting for approval', async () => {
    const { id } = answers['/workflows'].workflows.find(({ issue_id }) => issue_id === 'WAITING');
    const workflow = new Workflow(amelia.api, id);
    await workflow.approvePlan();
    await workflow.reaches('completed');
    expect(worktree.files('amelia/WAITING')).toEqual(['README.md', 'task-1.txt', 'task-2.txt']);
  });
});

/** Each start announces again what waits for approval, which is one more event, and one more step of a trajectory. */
function withoutAnnouncements(answer) {
  const announces = (item) => (item?.extra ?? item)?.event_type === 'approval_required';
  return JSON.parse(JSON.stringify(answer), (key, value) => {
    if (key === 'total_steps') return undefined;
    if (!Array.isArray(value)) return value;
    return value.filter((item, index) => !announces(item) || !announces(value[index - 1]));
  });
}
