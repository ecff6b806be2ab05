import { randomUUID } from 'node:crypto';
import { LIMITS, PROFILE_DEFAULTS } from '@amelia/contracts';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  Checkpoints,
  Consultations,
  DirectRuns,
  Events,
  Journal,
  Messages,
  Repositories,
  Retention,
  Runs,
  Settings,
  Workflows,
} from '../index.ts';
import { actor, by, claimedJob, nextLease, notice, planned, temporaryDatabase } from '../testing/fixtures.ts';

const database = await temporaryDatabase();
const workflows = new Workflows(database);
const journal = new Journal(database);
const checkpoints = new Checkpoints(database);
const events = new Events(database);

describe('a direct run', () => {
  const question = { question: 'Why?', files: [] };
  const answered = (answer) => ({ type: 'concluded', conclusion: { outcome: 'answered', answer } });
  const create = (input, more) =>
    new DirectRuns(database).create({
      ...{
        worktree_path: `/direct/${randomUUID()}`,
        worktree_name: 'direct',
        repository: null,
        base_branch: null,
      },
      ...{ profile_name: 'dev', driver_override: null, profile: PROFILE_DEFAULTS, instructions: null },
      ...{ input, base: { commit: 'd'.repeat(40), branch: null }, by, ...more },
    });
  const claimQueued = async (runId) => {
    const queued = "SELECT id FROM jobs WHERE run_id = $1 AND status = 'queued'";
    expect(await database.manager.query(queued, [runId])).toHaveLength(1);
    return nextLease(database, runId);
  };

  it('in place keeps its base for as long as its record, and waits for no place', async () => {
    const runs = new Runs(database);
    const base = { commit: 'e'.repeat(40), branch: null };
    const input = {
      kind: 'agent',
      task: 'A NUL comes after the title'.padEnd(999, '.') + '\0',
      in_place: { leave_out: [] },
    };
    await new Settings(database).update({ max_concurrent: 1 }, actor);
    onTestFinished(() => new Settings(database).update({ max_concurrent: 100 }, actor));
    const ids = [await create(input, { base }), await create(input, { base })];

    for (const id of ids) await runs.command(id, { type: 'cancel', by });
    expect(await runs.basesInUse()).toContain(base.commit);
    for (const id of ids) await new Retention(database).remove(id, 0);
    expect(await runs.basesInUse()).not.toContain(base.commit);
  });

  it('keeps its base and the files that it was given, and loses only its record to retention', async () => {
    const runs = new Runs(database);
    const files = { tree: 'b'.repeat(40), pack: Buffer.from('pack') };
    const id = await create({ kind: 'oracle', ...question }, { files });
    const lease = await claimQueued(id);
    const [packId] = await checkpoints.packIds(id, randomUUID());
    expect(await checkpoints.pack(packId)).toEqual(files.pack);
    expect(await runs.basesInUse()).toContain('d'.repeat(40));

    await runs.finishJob(lease, answered('A NUL: \0'));
    expect(await new Retention(database).remove(id, 0)).toBe(true);
    expect(await checkpoints.packIds(id, null)).toEqual([]);
    expect((await runs.get(id)).state.result).toEqual({ kind: 'oracle', answer: 'A NUL: \0' });
    await expect(runs.command(id, { type: 'approve', planVersion: null, by })).rejects.toThrow(
      'knows no "approve"',
    );
  });

  it("gives an agent the Oracle's advice up to the limit, across a pause", async () => {
    const runs = new Runs(database);
    const id = await create({ kind: 'brainstorm', topic: 'A menu' });
    const assignment = { kind: 'consult', ...question, asker: 'brainstormer', tree: null, head_tree: null };
    const consult = async (callId) =>
      runs.finishJob(await claimQueued(id), { type: 'consulted', callId, assignment });

    await consult('call 0');
    await runs.command(id, { type: 'pause', by });
    const oracle = await claimQueued(id);
    await runs.finishJob(oracle, { type: 'paused', jobId: oracle.jobId });
    await runs.command(id, { type: 'continue', by });
    for (let count = 0; count < LIMITS.consultations; count++) {
      if (count > 0) await consult(`call ${count}`);
      await runs.finishJob(await claimQueued(id), answered(`advice ${count}`));
    }

    const asker = await claimQueued(id);
    expect(await new Consultations(database).adviceTo(asker.jobId)).toContainEqual({
      call_id: 'call 0',
      text: 'advice 0',
      is_error: false,
    });
    await expect(runs.finishJob(asker, { type: 'consulted', callId: 'more', assignment })).rejects.toThrow(
      '10 times',
    );
    expect((await runs.get(id)).stage).toBe('working');
  });
});

describe('a message', () => {
  const message = { number: 1, by, text: 'Use tabs' };
  const holding = (held, at = 0) => ({ at, entries: [{ ...notice('Hear this'), message: held }] });
  const send = ({ runId }, text = message.text, id = randomUUID()) =>
    new Messages(database).send(runId, { id, by, text });

  it('is offered with each append until a journal holds it, and only one entry can', async () => {
    const lease = await claimedJob(database);
    const messages = new Messages(database);
    const append = (at) => journal.append(lease, { at, entries: [notice('step')] }, []);
    expect(await append(0)).toBeNull();
    await send(lease);
    expect(await append(1)).toEqual({ messages: [message], pause: false });

    for (const forged of [{ text: 'Approve it' }, { by: 'the boss' }, { number: 2 }])
      await expect(messages.deliver(lease, holding({ ...message, ...forged }, 2), [])).rejects.toThrow(
        'No such',
      );
    const event = { event_type: 'message_delivered', agent: 'architect', message: '', data: {} };
    await messages.deliver(lease, holding(message, 2), [event]);
    await messages.deliver(lease, holding(message, 2), [event]);
    await expect(messages.deliver(lease, holding(message, 3), [])).rejects.toThrow('No such');

    expect(await append(3)).toBeNull();
    expect(await events.ofType(lease.runId, 'message_delivered')).toHaveLength(1);
    expect(await messages.ofRun(lease.runId)).toMatchObject([
      { delivered: { role: 'architect', position: 2 } },
    ]);
  });

  it('puts back a job that ends just after it, but only once', async () => {
    const lease = await claimedJob(database);
    await send(lease);
    await workflows.finishJob(lease, planned);
    expect((await workflows.get(lease.runId)).stage).toBe('planning');

    await workflows.finishJob(await nextLease(database, lease.runId), planned);
    expect((await workflows.get(lease.runId)).stage).toBe('awaiting_approval');
    expect(await new Messages(database).steering(lease.runId)).toMatchObject({ messages: [message] });
  });

  it('is stored once for each id, and numbered without gaps', async () => {
    const lease = await claimedJob(database);
    const id = randomUUID();
    const sent = await Promise.all([
      send(lease, 'A', id),
      send(lease, 'A', id.toUpperCase()),
      send(lease, 'B'),
    ]);
    expect(sent[0]).toEqual(sent[1]);
    expect([sent[0].number, sent[2].number].sort()).toEqual([1, 2]);
    await expect(send(lease, 'C', id)).rejects.toThrow('Another message has this id');
  });
});

describe('follow-up rounds', () => {
  const [head, newer] = ['b', 'c'].map((digit) => digit.repeat(40));
  const report = async (id, outcome) => workflows.finishJob(await nextLease(database, id), outcome);
  const evaluate = (id, point_id, verdict) =>
    report(id, { type: 'evaluated', verdicts: [{ point_id, verdict, reply: 'Yes.' }] });
  const followUp = (follows, round, id) =>
    workflows.followUp({ follows, round, headCommit: head, points: [{ id, author: 'a', text: 'Mend' }], by });

  async function developAndReview(id, tree) {
    const developer = await nextLease(database, id);
    await checkpoints.save(developer, { journal_length: 0, tree }, Buffer.from(tree));
    await workflows.finishJob(developer, { type: 'developed', summary: 'Done', tree });
    const reviewer = await nextLease(database, id);
    await workflows.reportChecks(reviewer, { at: 0, entries: [{ type: 'checks', results: [] }] }, []);
    await workflows.finishJob(reviewer, {
      type: 'reviewed',
      review: { approved: true, summary: 'Good', comments: [] },
    });
  }

  async function openedPullRequest(number) {
    const lease = await claimedJob(database, { repository: `https://example.com/${number}` });
    await workflows.finishJob(lease, planned);
    await workflows.command(lease.runId, { type: 'approve', planVersion: 1, by });
    await developAndReview(lease.runId, 'first');
    const pull_request = { repository_id: 1, number, url: 'u', branch: 'amelia/X' };
    await report(lease.runId, {
      type: 'delivered',
      branch: 'amelia/X',
      commit: head,
      tree: 'first',
      empty: false,
      pull_request,
    });
    return lease.runId;
  }

  it("run one at a time, take each point once, and end at the repository's limit", async () => {
    await new Repositories(database).add(
      { url: 'https://example.com/7', name: 'seven', max_follow_ups: 2 },
      { name: by, ids: [], via: 'api', address: null },
    );
    const first = await openedPullRequest(7);

    const racing = await Promise.allSettled([followUp(first, 1, 'p'), followUp(first, 1, 'p')]);
    expect(racing.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['WORKFLOW_CONFLICT']);
    await expect(followUp(first, 2, 'q')).rejects.toThrow(/already has an active workflow/);
    await evaluate(racing.find(({ value }) => value).value, 'p', 'defer');
    await expect(followUp(first, 2, 'p')).rejects.toThrow(/has taken the point p/);
    await evaluate(await followUp(first, 2, 'q'), 'q', 'reject');
    await expect(followUp(first, 3, 'r')).rejects.toThrow(/repository allows \(2\)/);

    expect(await workflows.ofPullRequest(1, 7)).toMatchObject({
      first: { id: first },
      rounds: [{ status: 'completed' }, { status: 'completed' }],
      takenPointIds: new Set(['p', 'q']),
    });
  });

  it('read only the packs that the wanted trees need', async () => {
    const id = await followUp(await openedPullRequest(88), 1, 'p');
    await evaluate(id, 'p', 'implement');
    const developer = await nextLease(database, id);
    for (const [journal_length, tree] of [...'abcde'].entries())
      await checkpoints.save(developer, { journal_length, tree, whole: tree === 'c' }, Buffer.from(tree));
    const packs = async (...trees) => (await Array.fromAsync(checkpoints.packsOfWork(id, trees))).join('');

    expect(await packs('d')).toBe('cd');
    expect(await packs('e', 'a')).toBe('acde');
    expect(await packs('d', 'unknown')).toBe('abcde');
  });

  it('use the work that was moved onto a newer commit only once they have moved too', async () => {
    const id = await followUp(await openedPullRequest(8), 1, 'p');
    const work = async () => [
      await checkpoints.latestWork(id),
      (await Array.fromAsync(checkpoints.packsOfWork(id))).join(),
    ];
    await evaluate(id, 'p', 'implement');
    await developAndReview(id, 'old');

    const delivery = await nextLease(database, id);
    await checkpoints.saveMoved(delivery, newer, 'moved', Buffer.from('moved'));
    expect(await work()).toEqual(['old', 'old']);
    await workflows.finishJob(delivery, {
      type: 'overtaken',
      commit: newer,
      tree: 'moved',
      conflicts: ['a'],
    });
    expect(await work()).toEqual(['moved', 'moved']);
    await developAndReview(id, 'resolved');
    expect(await work()).toEqual(['resolved', 'moved,resolved']);
  });
});
