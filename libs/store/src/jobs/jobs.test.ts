import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import {
  Artifacts,
  Checkpoints,
  Events,
  Journal,
  Leases,
  Ledger,
  Outbox,
  Workers,
  Workflows,
} from '../index.ts';
import {
  by,
  charge,
  claimedJob,
  claimJobOf,
  nextLease,
  notice,
  planned,
  reading,
  temporaryDatabase,
} from '../testing/fixtures.ts';

const database = await temporaryDatabase();
const workflows = new Workflows(database);
const leases = new Leases(database);
const journal = new Journal(database);
const checkpoints = new Checkpoints(database);
const ledger = new Ledger(database);
const events = new Events(database);
const outbox = new Outbox(database);

async function expectPowerless(lease) {
  const writes = [
    journal.append(lease, { at: 0, entries: [notice('late')] }, []),
    checkpoints.save(lease, { journal_length: 0, tree: 'late' }, null),
    ledger.open(lease, randomUUID(), reading, charge('1')),
    workflows.reportChecks(lease, { at: 0, entries: [{ type: 'checks', results: [] }] }, []),
    new Artifacts(database).keep(lease, { name: 'late', description: '' }, Buffer.from('late')),
    workflows.finishJob(lease, planned),
    events.add(lease, { event_type: 'job_started', agent: 'architect', message: 'late', data: {} }),
  ];
  expect((await Promise.allSettled(writes)).map(({ reason }) => reason?.code)).toEqual(
    Array(7).fill('FORBIDDEN'),
  );
  expect(await leases.renew(lease, 60)).toBe(false);
  expect(await journal.length(lease.jobId)).toBe(0);
  expect(await checkpoints.latest(lease.jobId)).toBeNull();
  expect(await ledger.totals(lease.runId)).toBeNull();
}

describe('PostgreSQL is the only truth', () => {
  it('gives a job to one worker, and lets a worker with a stale fence change nothing', async () => {
    const stale = await claimedJob(database, {}, -1);
    expect(await claimJobOf(database, stale.runId)).toBeNull();
    await leases.requeueExpired((await leases.clock()).now);
    const lease = await nextLease(database, stale.runId);

    await expectPowerless(stale);
    await leases.release(stale);
    await leases.requeueExpired((await leases.clock()).now);
    expect(await leases.renew(lease, 60)).toBe(true);
  });

  it('lets the worker of a cancelled job change nothing', async () => {
    const lease = await claimedJob(database);
    await workflows.command(lease.runId, { type: 'cancel', by });
    await expectPowerless(lease);
  });

  it('stores an approval with its job and events, or none of them', async () => {
    const lease = await claimedJob(database);
    await workflows.finishJob(lease, planned);
    const approve = () => workflows.command(lease.runId, { type: 'approve', planVersion: 1, by });

    await database.manager.query(
      `ALTER TABLE events ADD CONSTRAINT full_disk CHECK (event_type <> 'task_started') NOT VALID`,
    );
    await expect(approve()).rejects.toThrow(/full_disk/);
    await database.manager.query('ALTER TABLE events DROP CONSTRAINT full_disk');
    expect((await workflows.get(lease.runId)).status).toBe('blocked');
    expect(await journal.jobsOf(lease.runId)).toHaveLength(1);

    await approve();
    const [, job] = await journal.jobsOf(lease.runId);
    expect(await outbox.take(['developer'])).toEqual([
      { jobId: job.id, runId: lease.runId, queue: 'developer', attempt: 1 },
    ]);
    expect(await outbox.take(['developer'])).toEqual([]);
    expect(await outbox.unclaimed(['developer'], -1)).toMatchObject([{ jobId: job.id }]);
  });

  it('changes nothing when a write that was committed is tried again', async () => {
    const lease = await claimedJob(database);
    const callId = randomUUID();
    const event = { event_type: 'tool_call', agent: 'architect', message: 'once', data: {} };
    for (const cost of ['0.5', '9']) {
      await journal.append(lease, { at: 0, entries: [notice('once')] }, [event]);
      await checkpoints.save(lease, { journal_length: 1, tree: 't' }, Buffer.from('pack'));
      await ledger.open(lease, callId, reading, charge('1'));
      await ledger.settle(lease.jobId, callId, reading, charge(cost));
    }
    await workflows.finishJob(lease, planned);
    await expect(workflows.finishJob(lease, planned)).rejects.toMatchObject({ code: 'FORBIDDEN' });

    expect(await journal.read(lease.jobId, 0)).toEqual([notice('once')]);
    expect(await checkpoints.packIds(lease.runId, lease.jobId)).toHaveLength(1);
    expect(await ledger.totals(lease.runId)).toMatchObject({ calls: 1, cost_usd_exact: '0.5' });
    const types = (await events.after('0', 100, lease.runId)).map(({ event_type }) => event_type);
    expect(types.filter((type) => type === 'tool_call' || type === 'plan_ready')).toEqual([
      'tool_call',
      'plan_ready',
    ]);
  });
});

describe('a job that asks', () => {
  const ask = (lease) =>
    workflows.finishJob(lease, {
      type: 'asked',
      jobId: lease.jobId,
      callId: 'c',
      role: 'architect',
      question: 'Why?',
    });
  const answer = (lease) =>
    workflows.command(lease.runId, { type: 'answer', question: 1, answer: 'So.', by });

  it('is owed to nobody through any restart, and goes on once for two answers that race', async () => {
    const lease = await claimedJob(database);
    await ask(lease);
    await leases.requeueAll();
    expect([await leases.isOwed(lease.jobId), await claimJobOf(database, lease.runId)]).toEqual([
      false,
      null,
    ]);

    const answers = await Promise.allSettled([answer(lease), answer(lease)]);

    expect(answers.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['INVALID_STATE']);
    expect(await outbox.take(['architect'])).toContainEqual(expect.objectContaining({ jobId: lease.jobId }));
    await nextLease(database, lease.runId);
    await expectPowerless(lease);
  });

  it('is cancelled with its workflow', async () => {
    const lease = await claimedJob(database);
    await ask(lease);
    await workflows.command(lease.runId, { type: 'cancel', by });
    expect(await journal.jobsOf(lease.runId)).toMatchObject([{ status: 'cancelled' }]);
  });
});

it('lists a worker as alive, then as silent, and forgets it after an hour or when it leaves', async () => {
  const workers = new Workers(database);
  const beat = (host, aliveSeconds) =>
    workers.beat(
      { id: randomUUID(), host, version: '1', queues: ['developer'], concurrency: 2, jobs: 1 },
      aliveSeconds,
    );
  await beat('long gone', -4_000);
  await beat('killed', -1);
  await beat('at work', 60);

  const listed = await workers.list();
  expect(listed).toMatchObject([
    { host: 'at work', alive: true },
    { host: 'killed', alive: false },
  ]);
  await workers.leave(listed[0].id);
  expect(await workers.list()).toMatchObject([{ host: 'killed' }]);
});
