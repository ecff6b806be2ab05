import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIMITS, PROFILE_DEFAULTS } from '@amelia/contracts';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  Artifacts,
  Audit,
  Checkpoints,
  Consultations,
  Database,
  DirectRuns,
  Events,
  Journal,
  JournalGaps,
  Leases,
  Ledger,
  Messages,
  Outbox,
  People,
  PreparedCheckouts,
  Repositories,
  Retention,
  Runs,
  Settings,
  Tokens,
  Workers,
  Workflows,
} from './index.ts';

const by = 'tester';
const actor = { name: by, ids: [], via: 'database', address: null };
const start = { type: 'start', base: { commit: 'a'.repeat(40), branch: 'trunk' }, by };
const planned = {
  type: 'planned',
  plan: { goal: 'Goal', tasks: [{ title: 'A', description: 'Do it', files: [] }] },
};
const notice = (text) => ({ type: 'notice', kind: 'nudge', text });
const tokens = { input_tokens: 3, output_tokens: 5, cache_read_tokens: 0, cache_creation_tokens: 0 };
const reading = {
  model: 'm',
  tokens,
  cache_creation_1h_tokens: 0,
  reported_cost_usd: null,
  estimated: false,
};
const charge = (cost_usd) => ({ cost_usd, source: 'price_list', rates: null });

let folder, database, workflows, leases, journal, checkpoints, ledger, events, outbox;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'amelia-store-'));
  database = await Database.open({ kind: 'embedded', directory: join(folder, 'database') });
  [workflows, leases, journal, checkpoints, ledger, events, outbox] = [
    Workflows,
    Leases,
    Journal,
    Checkpoints,
    Ledger,
    Events,
    Outbox,
  ].map((Repository) => new Repository(database));
  await new Settings(database).update({ max_concurrent: 100 }, actor);
});

afterAll(async () => {
  await database.close();
  await rm(folder, { recursive: true });
});

async function claimedJob(leaseSeconds = 60, origin = {}) {
  const fields = {
    issue_id: 'X',
    title: 'Title',
    description: '',
    worktree_path: `/${randomUUID()}`,
    worktree_name: 'x',
    ...origin,
  };
  const profile = { profile_name: 'p', driver_override: null, profile: PROFILE_DEFAULTS };
  const id = await workflows.create({ ...fields, ...profile, instructions: null, by }, start);
  const [job] = await journal.jobsOf(id);
  return (await leases.claim(job.id, leaseSeconds)).lease;
}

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

describe('artifacts', () => {
  const keep = (lease, name, content) =>
    new Artifacts(database).keep(lease, { name, description: '' }, Buffer.from(content));

  it('are replaced by name, and announced once however often a call is repeated', async () => {
    const lease = await claimedJob();
    for (const content of ['first', 'first', [0, 255]]) await keep(lease, 'a.bin', content);
    await keep(lease, 'empty', '');

    const artifacts = new Artifacts(database);
    expect(await artifacts.list(lease.runId)).toMatchObject([
      { name: 'a.bin', size_bytes: 2 },
      { name: 'empty', size_bytes: 0 },
    ]);
    expect(await artifacts.content(lease.runId, 'a.bin')).toEqual(Buffer.from([0, 255]));
    expect(await artifacts.content((await claimedJob()).runId, 'a.bin')).toBeNull();
    expect(await events.ofType(lease.runId, 'artifact_kept')).toHaveLength(3);
  });

  it("are refused past a run's limits, where one can still be replaced", async () => {
    const lease = await claimedJob();
    const fill = (from, to, bytes) =>
      database.manager.query(
        `INSERT INTO artifacts (run_id, name, description, sha256, content)
         SELECT $1, 'f' || n, '', '', repeat('x', $4)::bytea FROM generate_series($2::int, $3) AS n`,
        [lease.runId, from, to, bytes],
      );
    const refusal = (reason) => ({ outcome: 'refused', reason: expect.stringMatching(reason) });

    expect(await keep(lease, 'big', Buffer.alloc(LIMITS.artifactBytes + 1))).toEqual(refusal(/16 MiB/));
    const smaller = vi.spyOn(LIMITS, 'runArtifactBytes', 'get').mockReturnValue(1_000);
    onTestFinished(() => smaller.mockRestore());
    await fill(1, 1, 998);
    expect(await keep(lease, 'new', 'abc')).toEqual(refusal(/2 bytes are left/));
    expect(await keep(lease, 'f1', 'abc')).toEqual({ outcome: 'kept' });
    await fill(2, LIMITS.artifacts, 1);
    expect(await keep(lease, 'new', 'abc')).toEqual(refusal(/100 artifacts/));
    expect(await keep(lease, 'f2', 'abc')).toEqual({ outcome: 'kept' });
  });
});

describe('PostgreSQL is the only truth', () => {
  it('gives a job to one worker, and lets a worker with a stale fence change nothing', async () => {
    const stale = await claimedJob(-1);
    expect(await leases.claim(stale.jobId, 60)).toBeNull();
    await leases.requeueExpired();
    const { lease } = await leases.claim(stale.jobId, 60);

    await expectPowerless(stale);
    await leases.release(stale);
    await leases.requeueExpired();
    expect(await leases.renew(lease, 60)).toBe(true);
  });

  it('lets the worker of a cancelled job change nothing', async () => {
    const lease = await claimedJob();
    await workflows.command(lease.runId, { type: 'cancel', by });
    await expectPowerless(lease);
  });

  it('stores an approval with its job and events, or none of them', async () => {
    const lease = await claimedJob();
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
    const lease = await claimedJob();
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
    const lease = await claimedJob();
    await ask(lease);
    await leases.requeueAll();
    expect([await leases.isOwed(lease.jobId), await leases.claim(lease.jobId, 60)]).toEqual([false, null]);

    const answers = await Promise.allSettled([answer(lease), answer(lease)]);

    expect(answers.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['INVALID_STATE']);
    expect(await outbox.take(['architect'])).toContainEqual(expect.objectContaining({ jobId: lease.jobId }));
    await leases.claim(lease.jobId, 60);
    await expectPowerless(lease);
  });

  it('is cancelled with its workflow', async () => {
    const lease = await claimedJob();
    await ask(lease);
    await workflows.command(lease.runId, { type: 'cancel', by });
    expect(await journal.jobsOf(lease.runId)).toMatchObject([{ status: 'cancelled' }]);
  });
});

describe('follow-up rounds', () => {
  const [head, newer] = ['b', 'c'].map((digit) => digit.repeat(40));
  const nextLease = async (id) => (await leases.claim((await journal.jobsOf(id)).at(-1).id, 60)).lease;
  const report = async (id, outcome) => workflows.finishJob(await nextLease(id), outcome);
  const evaluate = (id, point_id, verdict) =>
    report(id, { type: 'evaluated', verdicts: [{ point_id, verdict, reply: 'Yes.' }] });
  const followUp = (follows, round, id) =>
    workflows.followUp({ follows, round, headCommit: head, points: [{ id, author: 'a', text: 'Mend' }], by });

  async function developAndReview(id, tree) {
    const developer = await nextLease(id);
    await checkpoints.save(developer, { journal_length: 0, tree }, Buffer.from(tree));
    await workflows.finishJob(developer, { type: 'developed', summary: 'Done', tree });
    const reviewer = await nextLease(id);
    await workflows.reportChecks(reviewer, { at: 0, entries: [{ type: 'checks', results: [] }] }, []);
    await workflows.finishJob(reviewer, {
      type: 'reviewed',
      review: { approved: true, summary: 'Good', comments: [] },
    });
  }

  async function openedPullRequest(number) {
    const lease = await claimedJob(60, { repository: `https://example.com/${number}`, worktree_path: null });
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
    const developer = await nextLease(id);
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

    const delivery = await nextLease(id);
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

describe('the ledger', () => {
  it('adds exactly, settles without a lease, and keeps an unsettled call as an estimate', async () => {
    const lease = await claimedJob();
    const callId = randomUUID();
    await ledger.open(lease, callId, reading, charge('7'));
    await ledger.open(lease, randomUUID(), reading, charge('0.2'));
    await workflows.command(lease.runId, { type: 'cancel', by });
    await ledger.settle(lease.jobId, callId, reading, charge('0.1000000000000000000001'));
    expect(await ledger.totals(lease.runId)).toMatchObject({
      cost_usd_exact: '0.3000000000000000000001',
      cost_usd: 0.3,
      input_tokens: 6,
      estimated_calls: 1,
    });
  });

  it('has no total once a price is unknown', async () => {
    const lease = await claimedJob();
    for (const cost of ['1', null]) await ledger.open(lease, randomUUID(), reading, charge(cost));
    expect(await ledger.totals(lease.runId)).toMatchObject({
      cost_usd: null,
      cost_usd_exact: null,
      unpriced_calls: 1,
    });
  });
});

describe('the record', () => {
  const awkward = 'a\0b \ud83d \\u0000 "{,}" 😀';

  it('keeps NUL and half of a surrogate pair wherever a model can put them', async () => {
    const lease = await claimedJob();
    const event = { event_type: 'agent_message', agent: 'architect', message: awkward, data: { awkward } };
    await journal.append(lease, { at: 0, entries: [notice(awkward)] }, [event]);
    await workflows.finishJob(lease, { type: 'planned', plan: { ...planned.plan, goal: awkward } });
    await workflows.command(lease.runId, { type: 'approve', planVersion: 1, by });

    expect(await journal.read(lease.jobId, 0)).toEqual([notice(awkward)]);
    expect((await workflows.get(lease.runId)).state.plan.goal).toBe(awkward);
    expect((await events.after('0', 100, lease.runId)).map(({ data }) => data)).toContainEqual({ awkward });
  });

  it('reads a large journal in pages that hold all of it', async () => {
    const lease = await claimedJob();
    const entries = ['a', 'b', 'c'].map((letter) => notice(letter.repeat(3_000_000)));
    await journal.append(lease, { at: 0, entries }, []);
    const pages = await Promise.all([0, 2, 3].map((from) => journal.read(lease.jobId, from)));
    expect(pages.map((page) => page.map(({ text }) => text[0] + text.length))).toEqual([
      ['a3000000', 'b3000000'],
      ['c3000000'],
      [],
    ]);
  });
});

describe('the next runner of a long job', () => {
  it('reads what the last one held, across pages, while the record stays whole', async () => {
    const lease = await claimedJob();
    const gaps = new JournalGaps(database);
    const entries = Array.from({ length: 1_000 }, (_, position) => notice(String(position)));
    await journal.append(lease, { at: 0, entries }, []);
    await gaps.save(lease, [{ from: 1, to: 2 }]);
    await gaps.save(lease, [
      { from: 1, to: 100 },
      { from: 599, to: 998 },
    ]);

    expect(await gaps.readAround(lease.jobId, 0)).toEqual([
      entries[0],
      { type: 'gap', to: 100 },
      ...entries.slice(100, 599),
    ]);
    expect(await gaps.readAround(lease.jobId, 599)).toEqual([
      { type: 'gap', to: 998 },
      ...entries.slice(998),
    ]);
    expect(await gaps.readAround(lease.jobId, 1_000)).toEqual([]);
    expect(await journal.read(lease.jobId, 0)).toEqual(entries.slice(0, 500));
    await expect(gaps.save({ ...lease, fence: lease.fence - 1 }, [])).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
  });

  it('gets the packs from the last whole one on, while the record keeps them all', async () => {
    const lease = await claimedJob();
    const save = (journal_length, pack, whole?) =>
      checkpoints.save(
        lease,
        { journal_length, tree: `tree ${journal_length}`, whole },
        pack && Buffer.from(pack),
      );
    const given = async () => {
      const ids = await checkpoints.packIdsToResume(lease.runId, lease.jobId);
      return Promise.all(ids.map(async (id) => Buffer.from(await checkpoints.pack(id)).toString()));
    };

    await save(1, 'a');
    expect(await given()).toEqual(['a']);
    await save(2, 'b', true);
    await save(3, 'c');
    expect(await given()).toEqual(['b', 'c']);
    await save(4, null, true);
    expect(await given()).toEqual([]);
    expect(await checkpoints.packIds(lease.runId, lease.jobId)).toHaveLength(3);
  });
});

describe('the embedded database', () => {
  it('plans a statement anew after its table has grown', async () => {
    const query = (sql) => database.manager.query(sql);
    const plan = async () => JSON.stringify(await query('EXPLAIN EXECUTE find_in_growing'));
    await query('CREATE TABLE growing (n int PRIMARY KEY); INSERT INTO growing VALUES (0)');
    await query('VACUUM ANALYZE growing');
    await query('PREPARE find_in_growing AS SELECT FROM growing WHERE n = 0');
    expect(await plan()).toContain('Seq Scan');

    await query('INSERT INTO growing SELECT generate_series(1, 5000)');
    for (let count = 0; count < 1_000; count++) await database.isReachable();

    expect(await plan()).toContain('Index');
  });

  it("keeps one connection out of another's transaction", async () => {
    await database.manager.query('CREATE TABLE numbers (n int)');
    const insert = { name: 'insert_number', text: 'INSERT INTO numbers VALUES ($1)' };
    await Promise.allSettled(
      Array.from({ length: 40 }, (_, n) =>
        n % 2
          ? database.run(insert, [n])
          : database.transaction(async (manager) => {
              await manager.query(insert.text, [n]);
              await manager.query('SELECT 1 / 0');
            }),
      ),
    );
    expect(await database.manager.query('SELECT count(*), every(n % 2 = 1) AS odd FROM numbers')).toEqual([
      { count: '20', odd: true },
    ]);
  });

  it('has pgvector, and can be tidied while open', async () => {
    await database.maintain();
    expect(await database.manager.query(`SELECT '[0,3]'::vector <-> '[4,0]' AS distance`)).toEqual([
      { distance: 5 },
    ]);
  });
});

describe('access', () => {
  it.each([`UPDATE audit SET actor_name = 'Else'`, 'DELETE FROM audit', 'TRUNCATE audit'])(
    'refuses %s',
    async (sql) => {
      await expect(database.manager.query(sql)).rejects.toThrow('append-only');
      const { entries } = await new Audit(database).list({ action: 'settings', limit: 1_000 });
      expect(entries.at(-1)).toMatchObject({ actor, details: { max_concurrent: 100 } });
    },
  );

  it("keeps no token's secret", async () => {
    const order = { kind: 'api', name: 'CI', role: 'viewer', expires_in_seconds: 60, personId: null };
    const { id, secret } = await new Tokens(database).issue(order, actor);
    const stored = await database.manager.query('SELECT * FROM tokens WHERE id = $1', [id]);

    expect(stored).toHaveLength(1);
    expect(JSON.stringify(stored)).not.toContain(secret.slice(-43));
    expect(await new Tokens(database).use(stored[0].hash)).toBeNull();
    expect(await new Tokens(database).use(secret)).toMatchObject({ id });
  });

  it('stops trusting the groups of someone who has long not signed in', async () => {
    const people = new People(database);
    const ids = ['oidc:ada', 'github:ada'];
    await people.signedIn({
      issuer: 'https://login.test',
      subject: 'ada',
      name: 'Ada',
      ids,
      groups: ['leads'],
    });

    expect(await people.linkedTo(['github:Ada'])).toEqual([{ ids, groups: ['leads'] }]);
    await database.manager.query(`UPDATE people SET signed_in_at = now() - interval '91 days'`);
    expect(await people.linkedTo(['github:Ada'])).toEqual([{ ids, groups: [] }]);
  });
});

describe('a message', () => {
  const message = { number: 1, by, text: 'Use tabs' };
  const holding = (held, at = 0) => ({ at, entries: [{ ...notice('Hear this'), message: held }] });
  const send = ({ runId }, text = message.text, id = randomUUID()) =>
    new Messages(database).send(runId, { id, by, text });

  it('is offered with each append until a journal holds it, and only one entry can', async () => {
    const lease = await claimedJob();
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
    const lease = await claimedJob();
    await send(lease);
    await workflows.finishJob(lease, planned);
    expect((await workflows.get(lease.runId)).stage).toBe('planning');

    await workflows.finishJob((await leases.claim(lease.jobId, 60)).lease, planned);
    expect((await workflows.get(lease.runId)).stage).toBe('awaiting_approval');
    expect(await new Messages(database).steering(lease.runId)).toMatchObject({ messages: [message] });
  });

  it('is stored once for each id, and numbered without gaps', async () => {
    const lease = await claimedJob();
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
    const [{ id }, ...others] = await database.manager.query(queued, [runId]);
    expect(others).toEqual([]);
    return (await leases.claim(id, 60)).lease;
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

describe('a prepared checkout', () => {
  const keep = (lease, number, text = 'kept') =>
    new PreparedCheckouts(database).keep(lease, 'key', number, Buffer.from(text));
  const exists = ({ runId }, key = 'key') => new PreparedCheckouts(database).use(runId, key);
  async function sealed() {
    const lease = await claimedJob();
    await keep(lease, 0);
    return lease;
  }

  it('counts once its manifest is there, never changes, and is for its own run and key alone', async () => {
    const lease = await claimedJob();
    expect([await keep(lease, 1), await exists(lease)]).toEqual([true, false]);
    expect([await keep(lease, 0), await exists(lease)]).toEqual([true, true]);
    expect([await keep(lease, 1, 'other'), await keep(lease, 0), await keep(lease, 2)]).not.toContain(true);

    const prepared = new PreparedCheckouts(database);
    const stranger = await claimedJob();
    expect(String(await prepared.part(lease.runId, 'key', 1))).toBe('kept');
    expect(await prepared.part(stranger.runId, 'key', 1)).toBeNull();
    expect([await exists(stranger), await exists(lease, 'another base')]).toEqual([false, false]);
  });

  it.each([
    ['a journal entry', (lease) => journal.append(lease, { at: 0, entries: [notice('Hello')] }, [])],
    ['a model call', (lease) => ledger.open(lease, randomUUID(), reading, charge('1'))],
    ['the end of the lease', (lease) => leases.release(lease)],
  ])('is not finished after %s', async (_, happen) => {
    const lease = await claimedJob();
    await keep(lease, 1);
    await happen(lease);
    expect([await keep(lease, 0), await exists(lease)]).toEqual([false, false]);
  });

  it('goes when its run ends, when it is long unused, and when newer ones need the room', async () => {
    const all = [await sealed(), await sealed(), await sealed(), await sealed()];
    const [ended, unused, older, newer] = all;
    await workflows.finishJob(ended, { type: 'job_failed', reason: 'No.' });
    await database.manager.query(
      `UPDATE prepared_checkouts SET used_at = now() - interval '25 hours' WHERE run_id = $1`,
      [unused.runId],
    );
    const prepared = new PreparedCheckouts(database);

    await prepared.prune();
    expect([await exists(ended), await exists(unused), await exists(older)]).toEqual([false, false, true]);
    await exists(newer);
    await prepared.prune('kept'.length);
    expect([await exists(older), await exists(newer)]).toEqual([false, true]);
  });
});
