import { beforeEach, expect, it } from 'vitest';
import { Arrivals, Deliveries, Forestalled, Inbox, Receipts, Sweeps, Workflows } from '../index.ts';
import { newWorkflow, temporaryDatabase } from '../testing/fixtures.ts';

const database = await temporaryDatabase({});
const [arrivals, inbox, deliveries, receipts, sweeps, workflows] = [
  Arrivals,
  Inbox,
  Deliveries,
  Receipts,
  Sweeps,
  Workflows,
].map((Repository) => new Repository(database));
const done = { status: 'acted', reason: 'Done.' };
const issue = { tracker: 'github', id: '1#1', key: '1', url: 'https://github.example.com/a/b/issues/1' };

beforeEach(() => database.manager.query('DELETE FROM deliveries'));

const arrive = (key, payload = {}) => arrivals.store({ tracker: 'github', key, event: 'issues', payload });
const claim = (hasRoom = false) => inbox.claim(60, hasRoom);

async function inLine(key, line) {
  await arrive(key);
  const claimed = await claim();
  return (await inbox.joinLine(claimed, line)) && claimed;
}

function queue(alongside) {
  return workflows.create(newWorkflow({ issue_id: '1', issue, by: 'ada' }), null, alongside);
}

it('keeps each payload of a burst apart, and counts duplicates', async () => {
  const keys = ['z', 'é', 'b', 'é', 'z', 'a'];
  const payloadOf = (key) => ({ text: key.repeat(key === 'b' ? 5_000_000 : key.codePointAt(0)) });
  const stored = await Promise.all(keys.map((key) => arrive(key, payloadOf(key))));

  expect(stored.map(({ duplicate }) => duplicate)).toEqual([false, false, false, true, true, false]);
  for (const [index, key] of keys.entries()) {
    const repeats = keys.filter((other) => other === key).length - 1;
    expect(await deliveries.get(stored[index].id)).toMatchObject({ key, repeats, payload: payloadOf(key) });
  }
});

it('gives a delivery to another process once its lease is over, and the first then changes nothing', async () => {
  const { id } = await arrive('a');
  const lapsed = await inbox.claim(0, false);
  const taken = await claim();
  expect(taken).toMatchObject({ id, tries: 2 });
  expect(await claim()).toBeNull();

  await inbox.release(lapsed, { status: 'failed', reason: 'Late.' });
  expect(await inbox.joinLine(lapsed, 'one')).toBe(false);
  await inbox.release(taken, done);
  expect(await deliveries.get(id)).toMatchObject(done);
});

it("keeps an issue's deliveries in order through a retry, and lets other issues' pass", async () => {
  const first = await inLine('first', 'one');
  expect(await inLine('second', 'one')).toBe(false);
  await inbox.release(await inLine('other', 'two'), done);
  expect(await claim()).toBeNull();

  await inbox.release(first, { status: 'waiting', until: { ms: 0 }, reason: 'An outage.' });
  const again = await claim();
  expect([again.key, await claim()]).toEqual(['first', null]);
  await inbox.release(again, done);
  expect((await claim()).key).toBe('second');
});

it('lets one that waits for room or for a workflow step aside, until that has come', async () => {
  const id = await queue();
  await inbox.release(await inLine('room', 'one'), { status: 'waiting', until: 'room', reason: 'Full.' });
  await inbox.release(await inLine('busy', 'one'), {
    status: 'waiting',
    until: { ended: id },
    reason: 'Busy.',
  });
  expect(await claim()).toBeNull();

  expect(await inbox.roomIsDue()).toBe(true);
  await inbox.release(await claim(true), done);
  expect(await claim(true)).toBeNull();
  await workflows.command(id, { type: 'cancel', by: 'ada' });
  expect((await claim()).key).toBe('busy');
});

it('handles one again that is sent again only if it had failed, and prunes none that waits', async () => {
  await inbox.release(await inLine('failed', 'one'), { status: 'failed', reason: 'No permission.' });
  await inbox.release(await inLine('acted', 'one'), done);
  await Promise.all([arrive('failed'), arrive('acted')]);

  await deliveries.prune(new Date(Date.now() - 60_000));
  expect((await deliveries.list({ limit: 9 })).deliveries).toHaveLength(2);
  await deliveries.prune(new Date(Date.now() + 60_000));
  expect((await deliveries.list({ limit: 9 })).deliveries).toMatchObject([
    { key: 'failed', status: 'waiting' },
  ]);
});

it("creates one workflow when two causes race for an issue's next", async () => {
  const before = await workflows.count({ issue });
  const causes = ['1', '2'].map((deliveryId) => ({
    issue,
    name: `labelled:${deliveryId}`,
    at: new Date(),
    deliveryId,
  }));
  const raced = await Promise.allSettled(
    causes.map((cause) => queue(receipts.alongside(cause, 'Started.', before + 1))),
  );

  expect(raced.flatMap(({ reason }) => reason ?? [])).toEqual([expect.any(Forestalled)]);
  expect(await workflows.count({ issue })).toBe(before + 1);
  const kept = await Promise.all(causes.map((cause) => receipts.find(cause)));
  expect(kept.map((receipt) => receipt?.workflowId)).toEqual(raced.map(({ value }) => value));
});

it('stores no receipt for a decision that is refused', async () => {
  const cause = { issue, name: 'comment:1', at: new Date(), deliveryId: '1' };
  const approval = { type: 'approve', planVersion: 1, by: 'ada' };
  const approving = workflows.command(
    await queue(),
    approval,
    undefined,
    receipts.alongside(cause, 'Approved.'),
  );
  await expect(approving).rejects.toThrow(/Cannot approve/);
  expect(await receipts.find(cause)).toBeNull();
});

it('sweeps from the last sweep that succeeded, and lets replicas take turns', async () => {
  const first = await sweeps.begin('jira', 0);
  expect(await sweeps.begin('jira', 60)).toBeNull();
  const afterFailure = await sweeps.begin('jira', 0);
  expect(afterFailure.since).toEqual(first.since);
  await sweeps.finish(afterFailure, {});
  expect((await sweeps.begin('jira', 0)).since >= afterFailure.begunAt).toBe(true);
});

it('keeps which places the latest sweep left behind', async () => {
  const sweep = await sweeps.begin('github', 0);
  await sweeps.finish(sweep, { PROJ: 5 });
  await sweeps.finish({ ...sweep, begunAt: new Date(0) }, {});
  expect((await sweeps.begin('github', 0)).behind).toEqual({ PROJ: 5 });
});
