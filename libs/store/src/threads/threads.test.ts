import { randomUUID } from 'node:crypto';
import { afterEach, describe, expect, it } from 'vitest';
import { Events, Posts, Threads, Workflows } from '../index.ts';
import { by, newWorkflow, nextLease, temporaryDatabase } from '../testing/fixtures.ts';

const commit = 'a'.repeat(40);
const tree = 'b'.repeat(40);
const plan = { goal: 'Goal', tasks: [{ title: 'A', description: 'Do it', files: [] }] };
const review = { approved: true, summary: 'Good', comments: [] };
const terms = { services: ['github', 'jira', 'webhook'], leaseSeconds: 60, statusGapSeconds: 0 };
const second = (count) => new Date(count * 1_000);

const database = await temporaryDatabase();
const [workflows, posts, threads] = [Workflows, Posts, Threads].map((Store) => new Store(database));
let pulls = 0;

afterEach(() => database.manager.query('DELETE FROM posts'));

function issueOn(tracker) {
  const key = randomUUID();
  return { tracker, id: key, key, url: `https://tracker.example.com/${key}` };
}

function start(issue = issueOn('github'), fields = {}) {
  const place = { repository: 'https://git.example.com/a/b', worktree_name: 'a/b' };
  const first = { type: 'start', base: { commit, branch: 'trunk' }, by };
  return workflows.create(newWorkflow({ issue, ...place, ...fields }), first);
}

async function finishJob(id, report) {
  const lease = await nextLease(database, id);
  if (report.type === 'reviewed') await workflows.command(id, { type: 'tested', checks: [] });
  await workflows.finishJob(lease, { jobId: lease.jobId, ...report });
}

async function planned(...args) {
  const id = await start(...args);
  await finishJob(id, { type: 'planned', plan });
  return id;
}

async function develop(id, pull_request) {
  await finishJob(id, { type: 'developed', summary: 'Done', tree });
  await finishJob(id, { type: 'reviewed', review });
  await finishJob(id, { type: 'delivered', branch: 'amelia/1', commit, tree, empty: false, pull_request });
}

async function completed(issue) {
  const id = await planned(issue);
  await workflows.command(id, { type: 'approve', planVersion: 1, by });
  await develop(id, {
    repository_id: 1,
    number: ++pulls,
    url: 'https://git.example.com/p',
    branch: 'amelia/1',
  });
  return id;
}

/** Settles all that is due, and returns it. */
async function sendAll(receipt = null, more = {}) {
  const post = await posts.claim({ ...terms, ...more });
  if (!post) return [];
  await posts.sent(post, receipt);
  return [post, ...(await sendAll(receipt, more))];
}

const kinds = (sent, to) =>
  sent.flatMap(({ message }) =>
    message.to === to ? (message.content.milestone ?? message.content.kind) : [],
  );

/** The plan's post, once what comes before it is sent. */
async function claimPlan() {
  const post = await posts.claim(terms);
  if (post.message.content.kind === 'plan') return post;
  await posts.sent(post, null);
  return claimPlan();
}

describe('what a workflow owes', () => {
  it('is one status, the plan and the result, in order, however much happened while nothing was sent', async () => {
    await completed();
    const sent = await sendAll();

    expect(kinds(sent, 'thread')).toEqual(['status', 'plan', 'result']);
    expect(kinds(sent, 'webhook')).toEqual(['needs_approval', 'done']);
    expect(kinds(sent, 'fields')).toEqual([]);
  });

  it('is only alerts without an issue, and for work that stays in a worktree', async () => {
    await planned(null);
    await planned(issueOn('github'), { repository: null, worktree_path: '/somewhere' });

    expect((await sendAll()).map(({ service }) => service)).toEqual(['webhook', 'webhook']);
  });

  it('is nothing when a request is announced again, or a command is refused', async () => {
    const id = await planned();
    await sendAll();
    await workflows.announce([id]);
    await expect(workflows.command(id, { type: 'approve', planVersion: 7, by })).rejects.toThrow(/Plan 7/);

    expect(await sendAll()).toEqual([]);
  });

  it('has each failure, also one with the same reason as the last', async () => {
    const id = await start();
    await finishJob(id, { type: 'job_failed', reason: 'No key.', tree: null });
    await workflows.command(id, { type: 'resume', by });
    await finishJob(id, { type: 'job_failed', reason: 'No key.', tree: null });

    expect(kinds(await sendAll(), 'thread')).toEqual(['status', 'failure', 'failure']);
  });

  it("has a Jira issue's moves and link, and one more move after a merge", async () => {
    const [onJira, onGitHub] = [await completed(issueOn('jira')), await completed()];
    for (const id of [onJira, onJira, onGitHub]) await threads.merged(id);

    expect(kinds(await sendAll(), 'fields')).toEqual(['started', 'link', 'pull_request', 'merged']);
  });

  it("has a round's answers only once it is pushed, and no second status comment", async () => {
    const follows = await completed();
    const [status] = (await sendAll()).filter(({ message }) => message.content.kind === 'status');
    const points = ['check:1', 'review:2'].map((id) => ({ id, author: 'ann', text: 'Mend it' }));
    const round = await workflows.followUp({ follows, round: 1, headCommit: commit, points, by });
    const verdicts = [
      { point_id: 'review:2', verdict: 'reject', reply: 'No.' },
      { point_id: 'check:1', verdict: 'implement', reply: 'Yes.' },
    ];
    await finishJob(round, { type: 'evaluated', verdicts });
    expect(await sendAll()).toMatchObject([{ id: status.id, workflowId: round }]);

    await develop(round);
    const sent = await sendAll();
    expect(kinds(sent, 'thread')).toEqual(['status']);
    expect(sent.filter(({ message }) => message.to === 'pull_request')).toMatchObject([
      { message: { content: { point: { id: 'check:1' }, verdict: { reply: 'Yes.' } } } },
      { message: { content: { point: { id: 'review:2' }, verdict: { reply: 'No.' } } } },
      { mark: `round:${round}`, message: { content: { kind: 'round_report' } } },
    ]);
  });
});

describe('the order of sending', () => {
  const say = (issue, mark) => threads.say(issue, { mark, markdown: 'Hello \0' });

  it('holds a thread up behind a post that waits, and no other thread', async () => {
    const [one, other] = [issueOn('github'), issueOn('github')];
    for (const [issue, mark] of [
      [one, 'a'],
      [one, 'b'],
      [other, 'c'],
      [one, 'a'],
    ])
      await say(issue, mark);
    const waiting = await posts.claim(terms);

    expect((await sendAll()).map(({ mark }) => mark)).toEqual(['c']);
    await posts.hold(waiting, 0);
    expect(await sendAll()).toMatchObject([
      { mark: 'a', tries: 2 },
      { mark: 'b', tries: 1 },
    ]);
    await say(one, 'a');
    expect(await sendAll()).toEqual([]);
  });

  it('gives a post to one of many senders, and lets none whose lease has passed on settle it', async () => {
    await say(issueOn('jira'), 'a');
    expect(await posts.claim({ ...terms, services: ['github'] })).toBeNull();
    const claims = (await Promise.all([1, 2, 3].map(() => posts.claim(terms)))).filter(Boolean);
    expect(claims).toHaveLength(1);

    await posts.hold(claims[0], 0);
    const successor = await posts.claim(terms);
    await posts.sent(claims[0], null);
    expect(await posts.hold(claims[0], 60)).toBe(false);
    await posts.hold(successor, 0);
    expect(await sendAll()).toMatchObject([{ mark: 'a', fence: 3 }]);
  });

  it('lets progress wait for the gap between edits, but not a change of status or another comment', async () => {
    const [issue, slowly] = [issueOn('github'), { statusGapSeconds: 3_600 }];
    const id = await planned(issue);
    await sendAll(null, slowly);
    await workflows.command(id, { type: 'approve', planVersion: 1, by });
    await finishJob(id, { type: 'developed', summary: 'Done', tree });
    expect(kinds(await sendAll(null, slowly), 'thread')).toEqual(['status']);

    await finishJob(id, { type: 'reviewed', review });
    await say(issue, 'a');
    expect(kinds(await sendAll(null, slowly), 'thread')).toEqual(['reply']);
    expect(kinds(await sendAll(), 'thread')).toEqual(['status']);
  });

  it('owes a status again that changed while it was being sent', async () => {
    const id = await start();
    const status = await posts.claim(terms);
    await workflows.command(id, { type: 'cancel', by });
    expect(await posts.claim(terms)).toBeNull();
    await posts.sent(status, { commentId: '5', digest: 'planning' });

    expect(await sendAll()).toMatchObject([{ id: status.id, commentId: '5', commentDigest: 'planning' }]);
  });

  it('makes one event of a refusal, goes on with the thread, and tries a request again after a restart', async () => {
    const issue = issueOn('github');
    const id = await planned(issue);
    await say(issue, 'a');
    await posts.refused(await claimPlan(), 'Locked.');
    expect(kinds(await sendAll(), 'thread')).toEqual(['reply']);

    await workflows.announce([id]);
    await posts.refused(await claimPlan(), 'Locked.');
    const events = await new Events(database).after('0', 100, id);
    expect(events.filter(({ event_type }) => event_type === 'post_refused')).toMatchObject([
      { message: 'Locked.', data: { service: 'github', kind: 'plan' } },
    ]);
    expect(await threads.postedBefore(id, 'plan', new Date(), '9')).toEqual({ sure: true, subject: null });
  });
});

describe('what a thread had shown', () => {
  it('is the last plan that was posted before the comment, by id within one second', async () => {
    const id = await planned();
    await sendAll({ commentId: '9', writtenAt: second(10) });
    await workflows.command(id, { type: 'reject', planVersion: 1, feedback: 'Again', by });
    await finishJob(id, { type: 'planned', plan });
    await sendAll({ commentId: '100', writtenAt: second(20) });
    const shown = async (at, commentId) =>
      (await threads.postedBefore(id, 'plan', second(at), commentId)).subject;

    expect(await shown(9, '8')).toBeNull();
    expect(await shown(10, '10')).toBe(1);
    expect(await shown(20, '99')).toBe(1);
    expect(await shown(20, '101')).toBe(2);
    expect(await threads.postedBefore(id, 'question', second(30), '200')).toEqual({
      sure: true,
      subject: null,
    });
  });

  it('is unsure from the first try to post it until that is settled', async () => {
    const id = await planned();
    const shown = () => threads.postedBefore(id, 'plan', second(30), '200');
    expect(await shown()).toEqual({ sure: true, subject: null });
    const post = await claimPlan();
    expect(await shown()).toEqual({ sure: false });
    await posts.sent(post, { commentId: '9', writtenAt: second(10) });
    expect(await shown()).toEqual({ sure: true, subject: 1 });
  });
});
