import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROFILE_DEFAULTS } from '@amelia/contracts';
import { MIGRATIONS } from '@amelia/migrations';
import pg from 'pg';
import { DataSource } from 'typeorm';
import { expect, it, onTestFinished } from 'vitest';
import { startEmbeddedServer } from '../embedded/embedded-server.ts';
import { Database, Usage, Workflows } from '../index.ts';
import { claimJobOf } from '../testing/fixtures.ts';

/** Written out, since it must stay as the first release stored it. */
const FIRST_STATE = {
  stage: 'awaiting_approval',
  started: true,
  base: { commit: 'a'.repeat(40), branch: 'trunk' },
  plan: { version: 1, goal: 'Goal', tasks: [{ title: 'A', description: 'Do it', files: [] }] },
  feedback: [],
  invalid_plans: 0,
  approval: null,
  tasks: [],
  failure: null,
  taking: false,
  result: null,
};

/** A database as the first release left it, with a workflow that holds `/old`. Returns that one's id. */
async function createFirstDatabase(directory) {
  const server = startEmbeddedServer(directory);
  await server.started;
  const options = { driver: pg, extra: server.connection, migrations: MIGRATIONS.slice(0, 1) };
  const source = await new DataSource({ type: 'postgres', ...options }).initialize();
  await source.runMigrations();
  const id = randomUUID();
  await source.query(`INSERT INTO runs (id, kind) VALUES ($1, 'workflow')`, [id]);
  await source.query(
    `INSERT INTO workflows (id, issue_id, title, description, worktree_path, worktree_name, profile_name,
       profile, state, status, stage, created_at, updated_at)
     VALUES ($1, 'A', 'Old', '', '/old', 'old', 'dev', $2, $3, 'blocked', 'awaiting_approval', now(), now())`,
    [id, JSON.stringify({ ...PROFILE_DEFAULTS, confine: undefined }), JSON.stringify(FIRST_STATE)],
  );
  await source.query(
    `INSERT INTO ledger (id, run_id, job_id, role, model, input_tokens, output_tokens, cache_read_tokens,
       cache_creation_tokens, cost_usd, price_source, estimated, opened_at, settled_at)
     SELECT gen_random_uuid(), $1, $1, 'architect', 'm', 1, 2, 3, 4, cost, 'bundled', false,
       '2025-05-01T10:00:00Z', '2025-05-01T10:00:09Z' FROM unnest(ARRAY[0.25, 0.5]) cost`,
    [id],
  );
  await source.destroy();
  await server.stop();
  return id;
}

it('keeps the workflows of an older database, and adds hosted ones beside them', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'amelia-migrate-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const directory = join(folder, 'database');
  const id = await createFirstDatabase(directory);

  const database = await Database.open({ kind: 'embedded', directory });
  onTestFinished(() => database.close());

  const workflows = new Workflows(database);
  const old = await workflows.get(id);
  expect(old).toMatchObject({
    worktree_path: '/old',
    repository: null,
    base_branch: null,
    status: 'blocked',
    profile: { confine: 'off' },
    totals: { cost_usd: 0.75, tokens: 20, duration_ms: 9_000 },
  });
  expect(await workflows.count({ worktreePath: '/old', statuses: ['blocked'] })).toBe(1);
  const usage = new Usage(database);
  await usage.rollUp();
  expect(await usage.report({ from: '2025-05-01', to: '2025-05-01', time_zone: 'UTC' })).toMatchObject({
    by_repository: [{ name: '/old', cost_usd: 0.75 }],
    by_person: [{ name: null, calls: 2 }],
  });
  const { issue_id, title, description, worktree_name, profile_name, profile } = old;
  const start = (origin) =>
    workflows.create(
      { issue_id, title, description, worktree_name, profile_name, profile, by: 'me', ...origin },
      { type: 'start', base: { commit: 'a'.repeat(40), branch: null }, by: 'me' },
    );
  await expect(start({ worktree_path: '/old' })).rejects.toMatchObject({ code: 'WORKFLOW_CONFLICT' });
  await start({ repository: 'https://example.com/one' });
  await start({ repository: 'https://example.com/two' });
  expect(await workflows.count({ hosted: true })).toBe(2);

  expect(old.state).toMatchObject({ ...FIRST_STATE, questions: [], protected_change: null, follow_up: null });
  await workflows.command(id, { type: 'approve', planVersion: 1, by: 'me' });
  const { job, lease } = await claimJobOf(database, id);
  await workflows.finishJob(lease, {
    type: 'asked',
    jobId: job.id,
    callId: 'c',
    role: job.role,
    question: 'Why?',
  });
  expect((await workflows.get(id)).state.questions).toMatchObject([{ text: 'Why?' }]);
  await workflows.command(id, { type: 'cancel', by: 'me' });
  expect(await workflows.list({ hosted: false })).toMatchObject([{ id, status: 'cancelled' }]);
});
