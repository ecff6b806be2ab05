import { randomUUID } from 'node:crypto';
import { ACTIVE_STATUSES, repositoryKey } from '@amelia/contracts';
import { beforeEach, describe, expect, it } from 'vitest';
import {
  Arrivals,
  Events,
  Inbox,
  Leases,
  Outbox,
  WaitingWorkflows,
  WorkflowCounts,
  Workflows,
} from './index.ts';
import { by, newWorkflow, planned, start, temporaryDatabase } from './testing/fixtures.ts';

const database = await temporaryDatabase();
const [workflows, leases, outbox, inbox, counts, waiting] = [
  ...[Workflows, Leases, Outbox, Inbox, WorkflowCounts, WaitingWorkflows],
].map((Repository) => new Repository(database));
const urlOf = (letter) => `https://git.example/${letter}`;

beforeEach(() => database.manager.query('DELETE FROM runs'));

/** `a2` is a workflow of the repository `a`. */
function create(name, first, origin = { repository: urlOf(name[0]) }) {
  return workflows.create(newWorkflow({ issue_id: name, title: name, ...origin }), first);
}

async function dispatch(names) {
  for (const name of names.split(' ')) await create(name, start);
  return outbox.take(['architect']);
}

/** Fills that many slots, and says with which workflows' jobs. */
async function fill(slots, { finishEach = false, except } = {}) {
  const names = [];
  for (let slot = 0; slot < slots; slot++) {
    const claim = await leases.claimNext('architect', 60, except);
    names.push(claim ? (await workflows.get(claim.job.run_id)).issue_id : '-');
    if (claim && finishEach) await workflows.finishJob(claim.lease, planned);
  }
  return names.join(' ');
}

describe('a free slot', () => {
  it('goes to the repository with the fewest running jobs, and is never left idle', async () => {
    await dispatch('a1 a2 a3 a4 a5');
    expect(await fill(2)).toBe('a1 a2');
    await dispatch('b1 b2 b3 c1');

    expect(await fill(8)).toBe('b1 c1 b2 a3 b3 a4 a5 -');
  });

  it('goes round the repositories when there is only one', async () => {
    await dispatch('a1 a2 a3 a4 b1 b2 c1');

    expect(await fill(7, { finishEach: true })).toBe('a1 b1 c1 a2 b2 a3 a4');
  });

  it('goes to no job of another queue, none that has no ticket yet, and none of a run that is left alone', async () => {
    const [{ runId }] = await dispatch('a1 a2');
    await create('b1', start);

    expect(await leases.claimNext('developer', 60)).toBeNull();
    expect(await fill(2, { except: [runId] })).toBe('a2 -');
  });
});

it('gives room under max_concurrent to the repository with the fewest at work, however many another has queued', async () => {
  const running = await create('a0', start);
  for (const key of ['a1', 'a2', 'a3', 'b1', 'b2', 'c1']) {
    await new Arrivals(database).store({ tracker: 'github', key, event: 'issues', payload: {} });
    const claim = await inbox.claim(60, false);
    const workflowId = await create(key, null);
    await inbox.release(claim, { status: 'waiting', until: 'room', reason: 'Full.', workflowId });
  }
  async function admit() {
    const claim = await inbox.claim(60, true);
    const [{ id }] = await workflows.list({ issueId: claim.key });
    await workflows.command(id, start);
    await inbox.release(claim, { status: 'acted', reason: 'Started.' });
    return { id, key: claim.key };
  }

  const first = [await admit(), await admit()];
  expect(first.map(({ key }) => key)).toEqual(['b1', 'c1']);
  for (const id of [running, ...first.map(({ id }) => id)])
    await workflows.command(id, { type: 'cancel', by });
  const later = [];
  while (later.length < 4) {
    const { id, key } = await admit();
    await workflows.command(id, { type: 'cancel', by });
    later.push(key);
  }
  expect(later).toEqual(['a1', 'b2', 'a2', 'a3']);
});

it('keeps totals that agree with the lists through every change, folded or not', async () => {
  const worktreePath = `/${randomUUID().repeat(3)}`;
  const places = [
    {},
    { hosted: true },
    { hosted: false },
    { worktreePath },
    { repository: `${urlOf('a')}.git` },
    { repository: urlOf('z') },
    { repository: urlOf('a'), hosted: false },
    { search: 'a' },
  ];
  const filters = places.flatMap((place) =>
    [undefined, ['failed'], ACTIVE_STATUSES].map((statuses) => ({ ...place, statuses })),
  );
  async function expectAgreement(total) {
    const listed = await Promise.all(filters.map(async (filter) => (await workflows.list(filter)).length));
    expect(await Promise.all(filters.map((filter) => workflows.count(filter)))).toEqual(listed);
    expect([listed[0], await workflows.count({}, 2)]).toEqual([total, 2]);
    const inInbox = Map.groupBy(await waiting.oldest(100), ({ stage }) => stage);
    expect(await waiting.countByStage()).toEqual(
      new Map([...inInbox].map(([stage, all]) => [stage, all.length])),
    );
  }
  const finishNext = async (report) => {
    const { lease } = await leases.claimNext('architect', 60);
    await workflows.finishJob(lease, { ...report, jobId: lease.jobId });
    return lease.runId;
  };

  await dispatch('a1 a2 b1');
  const local = await create('local', null, { worktree_path: worktreePath });
  await finishNext(planned);
  const failed = await finishNext({ type: 'job_failed', reason: 'No key', tree: null });
  await expectAgreement(4);
  expect(await waiting.countByStage()).toEqual(new Map(Object.entries({ awaiting_approval: 1, failed: 1 })));

  await counts.fold();
  await workflows.command(failed, { type: 'dismiss', by });
  await workflows.command(local, { type: 'cancel', by });
  await database.manager.query('UPDATE all_runs SET repository_key = $1 WHERE repository = $2', [
    repositoryKey(urlOf('z')),
    urlOf('a'),
  ]);
  await expectAgreement(4);

  await database.manager.query('DELETE FROM runs WHERE id = $1', [failed]);
  await counts.fold();
  await expectAgreement(3);
  expect(await database.manager.query('TABLE workflow_count_changes')).toEqual([]);
});

it('repeats the requests of many workflows at once, in order, and changes none of them', async () => {
  const ids = (await dispatch('a1 a2 a3 a4')).map(({ runId }) => runId);
  await fill(3, { finishEach: true });
  await workflows.command(ids[1], { type: 'cancel', by });
  const events = new Events(database);
  const [{ id: since }] = await events.latest(1);
  const before = await workflows.list({});

  await workflows.announce([...ids, randomUUID()]);

  const repeated = await events.after(since, 10);
  expect(repeated.map(({ workflow_id }) => workflow_id)).toEqual([ids[0], ids[2]]);
  const [first, second] = await events.ofType(ids[0], 'approval_required');
  expect(second).toMatchObject({ message: first.message, data: first.data, sequence: first.sequence + 1 });
  expect(await workflows.list({})).toEqual(before);
});
