import { randomUUID } from 'node:crypto';
import {
  Artifacts,
  Checkpoints,
  Events,
  Journal,
  Ledger,
  Records,
  Retention,
  Settings,
  Workflows,
} from '@amelia/store';
import { actor, by, charge, claimedJob, notice, reading, temporaryDatabase } from '@amelia/store/testing';
import { expect, it } from 'vitest';
import { RecordPruner } from './record-pruner.ts';

const database = await temporaryDatabase({});

it('removes the transcript and files of runs that ended long ago, once asked to, and keeps their ledger', async () => {
  const [workflows, journal, checkpoints, ledger, events, records, retention, settings] = [
    ...[Workflows, Journal, Checkpoints, Ledger, Events, Records, Retention, Settings],
  ].map((Repository) => new Repository(database));
  const artifacts = new Artifacts(database);

  async function run({ days, failed }) {
    const lease = await claimedJob(database);
    const { runId: id, jobId } = lease;
    const said = { event_type: 'agent_message', agent: 'architect', message: 'Private', data: {} };
    await journal.append(lease, { at: 0, entries: [notice('Private')] }, [said]);
    await checkpoints.save(lease, { journal_length: 1, tree: 'tree' }, null);
    await artifacts.keep(lease, { name: 'log', description: '' }, Buffer.from('Private'));
    await ledger.open(lease, randomUUID(), reading, charge('0.5'));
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
    pruner.begin();
    await pruner.onModuleDestroy();
  }
  const old = await run({ days: 31, failed: true });
  const others = [await run({ days: 29, failed: true }), await run({ days: 31, failed: false })];

  await prune();
  expect(await old.kept()).toEqual([1, 1, 1, 1]);

  await settings.update({ retention_days: 30 }, actor);
  await prune();
  await prune();
  expect(await old.kept()).toEqual([0, 0, 0, 0]);
  for (const other of others) expect(await other.kept()).toEqual([1, 1, 1, 1]);
  expect(await ledger.totals(old.id)).toMatchObject({ ...reading.tokens, cost_usd: 0.5 });
  expect(await events.ofType(old.id, 'record_removed')).toHaveLength(1);
  await expect(records.open(old.id)).rejects.toThrow(/were removed on .* retention_days/);
  await expect(workflows.command(old.id, { type: 'resume', by })).rejects.toThrow(/were removed/);
});
