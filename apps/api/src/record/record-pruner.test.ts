import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROFILE_DEFAULTS } from '@amelia/contracts';
import {
  Artifacts,
  Checkpoints,
  Database,
  Events,
  Journal,
  Leases,
  Ledger,
  Records,
  Retention,
  Settings,
  Workflows,
} from '@amelia/store';
import { expect, it, onTestFinished } from 'vitest';
import { RecordPruner } from './record-pruner.ts';

const by = 'tester';
const start = { type: 'start', base: { commit: 'a'.repeat(40), branch: 'trunk' }, by };
const tokens = { input_tokens: 3, output_tokens: 5, cache_read_tokens: 0, cache_creation_tokens: 0 };
const estimate = {
  model: 'm',
  tokens,
  cache_creation_1h_tokens: 0,
  reported_cost_usd: null,
  estimated: false,
};
const charge = { cost_usd: '0.5', source: 'price_list', rates: null };

it('removes the transcript and files of runs that ended long ago, once asked to, and keeps their ledger', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'amelia-retention-'));
  const database = await Database.open({ kind: 'embedded', directory: join(folder, 'database') });
  onTestFinished(() => database.close().then(() => rm(folder, { recursive: true })));
  const [workflows, journal, checkpoints, ledger, events, leases, records, retention, settings] = [
    ...[Workflows, Journal, Checkpoints, Ledger, Events, Leases, Records, Retention, Settings],
  ].map((Repository) => new Repository(database));
  const artifacts = new Artifacts(database);

  async function run({ days, failed }) {
    const place = {
      worktree_path: `/${randomUUID()}`,
      worktree_name: 'x',
      profile_name: 'p',
      profile: PROFILE_DEFAULTS,
    };
    const id = await workflows.create(
      { issue_id: 'X', title: 'T', description: '', instructions: null, by, ...place },
      start,
    );
    const [{ id: jobId }] = await journal.jobsOf(id);
    const { lease } = await leases.claim(jobId, 60);
    const said = { event_type: 'agent_message', agent: 'architect', message: 'Private', data: {} };
    await journal.append(lease, { at: 0, entries: [{ type: 'notice', kind: 'nudge', text: 'Private' }] }, [
      said,
    ]);
    await checkpoints.save(lease, { journal_length: 1, tree: 'tree' }, null);
    await artifacts.keep(lease, { name: 'log', description: '' }, Buffer.from('Private'));
    await ledger.open(lease, randomUUID(), estimate, charge);
    if (failed) await workflows.finishJob(lease, { type: 'job_failed', jobId, reason: 'No key', tree: null });
    await database.manager.query(
      `WITH begun AS (UPDATE runs SET created_at = created_at - $2::interval WHERE id = $1)
       UPDATE workflows SET updated_at = updated_at - $2::interval, completed_at = completed_at - $2::interval WHERE id = $1`,
      [id, `${days} days`],
    );
    const kept = async () => [
      await journal.length(jobId),
      Number(!!(await checkpoints.latest(jobId))),
      (await events.ofType(id, 'agent_message')).length,
      (await artifacts.list(id)).length,
    ];
    return { id, kept };
  }
  async function prune() {
    const pruner = new RecordPruner(retention, settings, {
      info() {},
      warn: ({ error }) => expect.fail(error),
    });
    pruner.onApplicationBootstrap();
    await pruner.onModuleDestroy();
  }
  const old = await run({ days: 31, failed: true });
  const others = [await run({ days: 29, failed: true }), await run({ days: 31, failed: false })];

  await prune();
  expect(await old.kept()).toEqual([1, 1, 1, 1]);

  await settings.update({ retention_days: 30 }, { name: by, ids: [], via: 'database', address: null });
  await prune();
  await prune();
  expect(await old.kept()).toEqual([0, 0, 0, 0]);
  for (const other of others) expect(await other.kept()).toEqual([1, 1, 1, 1]);
  expect(await ledger.totals(old.id)).toMatchObject({ ...tokens, cost_usd: 0.5 });
  expect(await events.ofType(old.id, 'record_removed')).toHaveLength(1);
  await expect(records.open(old.id)).rejects.toThrow(/were removed on .* retention_days/);
  await expect(workflows.command(old.id, { type: 'resume', by })).rejects.toThrow(/were removed/);
});
