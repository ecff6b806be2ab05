import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { Budgets, Ledger, Repositories, Reservations, Usage, Workflows } from '../index.ts';
import {
  actor,
  charge,
  claimedJob,
  reading as uncachedReading,
  temporaryDatabase,
} from '../testing/fixtures.ts';

const database = await temporaryDatabase();
const [workflows, ledger, usage, budgets] = [Workflows, Ledger, Usage, Budgets].map(
  (Part) => new Part(database),
);
const tokens = { input_tokens: 10, output_tokens: 5, cache_read_tokens: 30, cache_creation_tokens: 0 };
const reading = { ...uncachedReading, tokens };

async function spend(lease, cost, at = new Date()) {
  const id = randomUUID();
  await ledger.open(lease, id, reading, charge('99'));
  await database.manager.query('UPDATE ledger SET opened_at = $2 WHERE id = $1', [id, at]);
  await ledger.settle(lease.jobId, id, reading, charge(cost));
}

/** The report, which must be the same before and after its calls are rolled up. */
async function report(from, to, time_zone = 'UTC') {
  const before = await usage.report({ from, to, time_zone });
  await usage.rollUp();
  expect(await usage.report({ from, to, time_zone })).toEqual(before);
  return before;
}

const costs = (rows) => rows.map((row) => [row.date ?? row.name, row.known_cost_usd]);

describe('a report', () => {
  it('puts each call in the day that it was in that time zone', async () => {
    const lease = await claimedJob(database);
    const moments = ['18:14:59.999', '18:15:00', '18:29:59', '18:30:00'];
    for (const [index, time] of moments.entries())
      await spend(lease, `${10 ** index}`, `2021-03-01T${time}Z`);
    const days = async (zone) =>
      (await report('2021-03-01', '2021-03-02', zone)).days.map((day) => day.cost_usd);
    expect(await days('Asia/Kathmandu')).toEqual([1, 1110]);
    expect(await days('Asia/Calcutta')).toEqual([111, 1000]);
    expect(await days('America/St_Johns')).toEqual([1111, 0]);
  });

  it('adds exactly, and never shows an unknown price or a subscription as free', async () => {
    const [ada, odd] = [
      await claimedJob(database, { requester: { name: 'Ada', ids: [] } }),
      await claimedJob(database, { requester: { name: 'a\0\ud800', ids: [] } }),
    ];
    for (const cost of ['0.1', '0.2000000000000000000001']) await spend(ada, cost, '2021-04-01T10:00Z');
    await spend(odd, null, '2021-04-02T10:00Z');
    const { totals, by_person } = await report('2021-04-01', '2021-12-31');
    expect(totals).toMatchObject({ calls: 3, unpriced_calls: 1, cost_usd: null, cached_share: 0.75 });
    expect(by_person).toMatchObject([
      { name: 'Ada', cost_usd_exact: '0.3000000000000000000001' },
      { name: 'a\ufffd\ufffd', cost_usd: null },
    ]);

    const subscriber = await claimedJob(database);
    const id = randomUUID();
    await ledger.recordSubscription(subscriber, id, reading);
    await ledger.recordSubscription(subscriber, id, reading);
    expect(await ledger.totals(subscriber.runId)).toMatchObject({
      calls: 1,
      subscription_calls: 1,
      unpriced_calls: 0,
      cost_usd: null,
    });
    expect((await workflows.get(subscriber.runId)).totals).toMatchObject({ cost_usd: null, tokens: 45 });
  });

  it("keeps a run's repository and person when its workflow is gone", async () => {
    const lease = await claimedJob(database, {
      repository: 'https://git.example/A/b.git',
      requester: { name: 'Bo', ids: [] },
    });
    await spend(lease, '2', '2022-01-01T00:00Z');
    await database.manager.query('DELETE FROM workflows WHERE id = $1', [lease.runId]);
    await database.manager.query('DELETE FROM jobs WHERE run_id = $1', [lease.runId]);
    const { by_repository, by_person } = await report('2022-01-01', '2022-01-01');
    expect(costs([...by_repository, ...by_person])).toEqual([
      ['https://git.example/a/b', '2'],
      ['Bo', '2'],
    ]);
  });
});

it('keeps thin totals on a run', async () => {
  const lease = await claimedJob(database);
  for (const cost of ['0.25', '0.5']) await spend(lease, cost);
  await database.manager.query(`UPDATE jobs SET running_since = now() - interval '7 s' WHERE id = $1`, [
    lease.jobId,
  ]);
  await workflows.command(lease.runId, { type: 'cancel', by: 'tester' });
  const [{ totals }] = await workflows.list({}, { limit: 1 });
  expect(totals).toMatchObject({ cost_usd: 0.75, tokens: 90 });
  expect(totals.duration_ms).toBeGreaterThanOrEqual(7_000);
});

describe('a budget', () => {
  const reservation = { usd: '0.6', outputTokens: 300 };
  const reserve = (lease, callId, judge = () => ({ outcome: 'granted', reservation })) =>
    new Reservations(database).reserve(
      { lease, callId, estimate: reading, charge: charge('0.1') },
      '5',
      judge,
    );
  const used = async (lease) =>
    (await budgets.ofRun(lease.runId, '5')).map((one) => [one.scope, one.spent_usd, one.held_usd]);

  it('holds the whole reservation until the true cost is known, and for good if it never is', async () => {
    const repository = 'https://git.example/held';
    const lease = await claimedJob(database, { repository });
    await budgets.set({ repository, period: 'month', limit_usd: '9', time_zone: 'Pacific/Chatham' }, actor);
    expect(await ledger.open(lease, randomUUID(), reading, charge('1'))).toBe(false);

    const [settled, dropped, lost] = [randomUUID(), randomUUID(), randomUUID()];
    for (const id of [settled, dropped, lost]) await reserve(lease, id);
    await ledger.settle(lease.jobId, settled, reading, charge('0.05'));
    await ledger.settle(lease.jobId, dropped, { ...reading, estimated: true }, charge('0.2'));
    const expected = [
      ['run', '0.35', '0.9'],
      ['repository', '0.35', '0.9'],
    ];
    expect(await used(lease)).toEqual(expected);
    await usage.rollUp();
    expect(await used(lease)).toEqual(expected);
  });

  it('reserves once for a call that is asked for again, and not after a cancel', async () => {
    const [lease, id] = [await claimedJob(database), randomUUID()];
    await reserve(lease, id);
    expect(await reserve(lease, id, () => ({ outcome: 'refused' }))).toEqual({
      outcome: 'granted',
      reservation,
    });
    await workflows.command(lease.runId, { type: 'cancel', by: 'tester' });
    for (const callId of [id, randomUUID()])
      await expect(reserve(lease, callId)).rejects.toThrow(/cancelled/);
    expect(await used(lease)).toEqual([['run', '0.1', '0.5']]);
  });

  it('follows its repository to a new address, with what was spent', async () => {
    const repositories = new Repositories(database);
    const { name, url } = await repositories.add({ url: 'https://git.example/old' }, actor);
    const lease = await claimedJob(database, { repository: url });
    await spend(lease, '1');
    await usage.rollUp();
    await spend(lease, '2');
    await spend(lease, '4', new Date(Date.now() - 40 * 86_400_000));
    await budgets.set({ repository: url, period: 'month', limit_usd: '9' }, actor);
    await repositories.update(name, { url: 'https://git.example/new' }, actor);
    expect(await budgets.ofRun(lease.runId, null)).toMatchObject([
      { repository: 'https://git.example/new', spent_usd: '3' },
    ]);
  });
});
