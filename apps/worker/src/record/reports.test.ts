import { randomUUID } from 'node:crypto';
import { PROFILE_DEFAULTS, recordQuestionSchema } from '@amelia/contracts';
import * as store from '@amelia/store';
import { by, charge, claimJobOf, reading, temporaryDatabase } from '@amelia/store/testing';
import { describe, expect, it } from 'vitest';
import { JobRecords } from './job-records.ts';

const person = { name: 'Ada', ids: [], via: 'database', address: null };
const commit = 'a'.repeat(40);
const REPORT = {
  summary: 'Fine',
  asked: 'Work',
  done: [],
  verified: [],
  left: [],
  unsupported: [],
  lessons: [],
};

const reply = (text, more = {}) => ({
  type: 'reply',
  ...{ model: 'm', text, tool_calls: [], stop: 'end', context_tokens: null, ...more },
});
const calling = (name, input, more = {}) =>
  reply('', { tool_calls: [{ id: 'c', name, arguments: JSON.stringify(input) }], ...more });
const output = (content, more = {}) => ({
  type: 'tool_result',
  call_id: 'c',
  content,
  is_error: false,
  ...more,
});

const database = await temporaryDatabase();
const open = (...names) => names.map((name) => new store[name](database));
const [runs, journal, checkpoints] = open('Runs', 'Journal', 'Checkpoints');
const [inquests, lessons, documents] = open('Inquests', 'Lessons', 'Documents');
const records = new JobRecords(...open('Runs', 'Records', 'JournalSearch', 'Messages', 'Inquests'));

async function claim(id) {
  const { job, lease } = await claimJobOf(database, id);
  return { id, lease, assignment: job.assignment, run: await runs.get(id) };
}

async function working(entries = [reply('Done')], { input = {}, budget_usd = null } = {}) {
  const id = await new store.DirectRuns(database).create({
    input: { kind: 'agent', task: 'Work', ...input },
    base: { commit, branch: 'trunk' },
    ...{ worktree_path: `/${randomUUID()}`, worktree_name: 'x', repository: null, instructions: null, by },
    ...{ profile_name: 'p', profile: { ...PROFILE_DEFAULTS, budget_usd } },
  });
  const work = await claim(id);
  if (entries.length > 0) await journal.append(work.lease, { at: 0, entries }, []);
  return work;
}

const fail = ({ lease }) =>
  runs.finishJob(lease, { type: 'job_failed', jobId: lease.jobId, reason: 'Broke', tree: null });
const reportsOn = ({ id }) => runs.ofAllKinds({ kinds: ['report'], subjectId: id }, { limit: 10 });
const order = (input) =>
  inquests.open({ input, profile: PROFILE_DEFAULTS, profile_name: 'p', by }, async () => {});
const conclude = ({ lease }, report) =>
  runs.finishJob(lease, {
    type: 'concluded',
    conclusion: { outcome: 'reported', report: { ...REPORT, ...report } },
  });

async function critique(work) {
  await fail(work);
  return claim((await reportsOn(work))[0].id);
}

async function spend({ lease }, cost_usd) {
  await new store.Ledger(database).open(lease, randomUUID(), reading, charge(cost_usd));
}

const answer = (work, question) =>
  records.answer(work, recordQuestionSchema.parse({ max_chars: 30_000, ...question }));
const ask = async (work, question) => (await answer(work, question)).text;
const found = async (work, query) =>
  [...(await ask(work, { ask: 'search', query })).matchAll(/^Step (\d+)/gm)].map(([, step]) => Number(step));

describe('the report that follows an end', () => {
  it('starts once, and again only when the run has taken more steps', async () => {
    const work = await working();
    await fail(work);
    await expect(fail(work)).rejects.toThrow();
    await runs.command(work.id, { type: 'resume', by });
    await fail(await claim(work.id));
    expect(await reportsOn(work)).toHaveLength(1);

    await runs.command(work.id, { type: 'resume', by });
    const again = await claim(work.id);
    await journal.append(again.lease, { at: 1, entries: [reply('More')] }, []);
    expect((await inquests.latestReport(work.id)).outdated).toBe(true);
    await fail(again);
    expect(await reportsOn(work)).toHaveLength(2);
  });

  it.each([
    ['is not wanted', [reply('Done')], { report: false }],
    ['would be on work in place', [reply('Done')], { in_place: { leave_out: [] } }],
    ['has no step to read', [], {}],
  ])('is left out where it %s', async (_, entries, input) => {
    const work = await working(entries, { input });
    await fail(work);
    expect(await reportsOn(work)).toEqual([]);
  });

  it('is left out after a cancel', async () => {
    const work = await working();
    await runs.command(work.id, { type: 'cancel', by });
    expect(await reportsOn(work)).toEqual([]);
  });

  it.each([
    ['0.75', ['0.25']],
    ['1', []],
  ])('gets what is left of a budget of 1 after %s', async (spent, budgets) => {
    const work = await working(undefined, { budget_usd: '1' });
    await spend(work, spent);
    await fail(work);
    expect((await reportsOn(work)).map(({ profile }) => profile.budget_usd)).toEqual(budgets);
  });
});

describe('a report', () => {
  it('is refused if it cites a step that the run does not have, whatever its sandbox says', async () => {
    const critic = await critique(await working());
    await expect(conclude(critic, { left: [{ text: 'X', steps: [2] }] })).rejects.toThrow('not what a run');
    await conclude(critic, { left: [{ text: 'X', steps: [1] }] });
    expect((await runs.get(critic.id)).status).toBe('completed');
  });

  it('is written once for orders that come together, and not while the run works', async () => {
    const work = await working(undefined, { input: { report: false } });
    await expect(order({ kind: 'report', of: work.id })).rejects.toThrow('still under way');
    await fail(work);

    const forged = { kind: 'report', of: work.id, subject: { title: 'X', steps: 99 } };
    const [first, second] = await Promise.all([order(forged), order(forged)]);

    expect(second).toBe(first);
    expect((await claim(first)).assignment.steps).toBe(1);
    await expect(order({ kind: 'report', of: first })).rejects.toThrow(`Name that one: ${work.id}`);
  });

  it('needs only the packs from the last whole one up to its files', async () => {
    const work = await working();
    const trees = ['1', '2', '3', '4'].map((digit) => digit.repeat(40));
    for (const [index, tree] of trees.entries())
      await checkpoints.save(
        work.lease,
        { journal_length: index, tree, whole: index % 2 === 1 },
        Buffer.of(index),
      );
    const ids = await checkpoints.packIds(work.id, null);

    expect(await checkpoints.packIdsOfTree(work.id, trees[2])).toEqual(ids.slice(1, 3));
    expect(await checkpoints.packIdsOfTree(work.id, trees[0])).toEqual(ids.slice(0, 1));
  });
});

describe('a lesson', () => {
  async function proposed(text = 'Use make.') {
    const critic = await critique(await working());
    await conclude(critic, { lessons: [{ title: 'How to\nbuild', text, steps: [1] }] });
    return (await lessons.ofReport(critic.id))[0];
  }

  it("is recalled on its own repository, from its acceptance until its document's removal", async () => {
    const { id, repository } = await proposed('Use\u{E0041}\u200B make.');
    expect(await lessons.recalled(repository)).toEqual([]);

    const [accepted, repeated] = await Promise.all([1, 2].map(() => lessons.decide(id, 'accepted', person)));

    expect(repeated).toEqual(accepted);
    expect(await lessons.recalled(repository)).toEqual([{ title: 'How to build', text: 'Use make.' }]);
    expect(await lessons.recalled('/another')).toEqual([]);
    const { entries } = await new store.Audit(database).list({ target: id, limit: 10 });
    expect(entries).toMatchObject([{ action: 'lesson.accept', actor: { name: 'Ada' } }]);
    await expect(lessons.decide(id, 'dismissed', person)).rejects.toThrow(`remove lessons/${id}.md`);
    await documents.remove(accepted.document_id, person);
    expect(await lessons.recalled(repository)).toEqual([]);
  });

  it('stays out of the library once it is dismissed', async () => {
    const { id, repository } = await proposed();
    await lessons.decide(id, 'dismissed', person);

    await expect(lessons.decide(id, 'accepted', person)).rejects.toThrow('was dismissed by Ada');
    expect(await documents.existIn(repository)).toBe(false);
    expect((await lessons.list({ status: 'dismissed', repository }, { limit: 5 })).lessons).toMatchObject([
      { id },
    ]);
  });
});

describe("a job's view of a record", () => {
  it('finds words as they were written, also in what was cut from an output', async () => {
    const work = await working([
      { type: 'prompt', system: '', tools: [], text: 'Mend the gate' },
      calling('write_file', { path: 'a', content: 'say "ÜBER"\nC:\\tmp 100%' }),
      output('head … tail', { full_output: 'head E_4711(x) a\0b tail' }),
      calling('search_history', { query: 'E_4711' }),
      output('<record>\nE_4711\n</record>'),
    ]);

    for (const query of ['gate', '"über"', 'c:\\tmp 100%', 'e_4711(', 'tail head'])
      expect(await found(work, query), query).toEqual([1]);
    for (const query of ['tool_calls', 'gate tail', 'h.ad', '1%0'])
      expect(await found(work, query), query).toEqual([]);
    expect(await found(work, 'E_4711')).toEqual([1]);
  });

  it("keeps each sub-agent's entries with its own steps", async () => {
    const work = await working([
      calling('bash', { command: 'slow' }),
      calling('bash', { command: 'quick' }, { agent: 'scout' }),
      output('needle of the scout', { agent: 'scout' }),
      output('needle of the main agent'),
    ]);

    expect(await ask(work, { ask: 'search', query: 'needle' })).toBe(
      'Step 1 (agent): [output] needle of the main agent\nStep 2 (sub-agent scout): [output] needle of the scout',
    );
    expect(await ask(work, { ask: 'step', step: 1 })).toBe(
      'Step 1 (agent)\n\n[called] bash command: slow\n\n[output] needle of the main agent',
    );
  });

  it.each([{ ask: 'steps' }, { ask: 'search', query: 'note' }])(
    'loses no step between pages of %o',
    async (question) => {
      const numbers = Array.from({ length: 210 }, (_, index) => index + 1);
      const work = await working(numbers.map((number) => reply(`Note ${number}`)));
      const seen = [];
      for (let from_step = 150; from_step;) {
        const page = await ask(work, { ...question, from_step, max_chars: 500 });
        expect(page.length).toBeLessThan(560);
        seen.push(
          ...[...page.matchAll(/^Step (\d+) \(agent\): .*Note \1$/gm)].map(([, step]) => Number(step)),
        );
        from_step = Number(/from_step (\d+)/.exec(page)?.[1]);
      }
      expect(seen).toEqual(numbers.slice(149));
      expect(await found(work, 'note')).toEqual(numbers.slice(0, 20));
      expect(await found(work, 'note 207')).toEqual([207]);
    },
  );

  it('pages through a long step, and says which steps there are', async () => {
    const work = await working([reply(`${'x'.repeat(500)} the end`)]);

    expect(await ask(work, { ask: 'step', step: 1, max_chars: 400 })).toMatch(/x\nGo on with offset 400\.$/);
    expect(await ask(work, { ask: 'step', step: 1, offset: 400 })).toMatch(/^x+ the end$/);
    expect(await answer(work, { ask: 'step', step: 2 })).toEqual({
      text: 'There is no step 2. The last is 1.',
      is_error: true,
    });
  });

  it("is its subject's for a critic, where a long task crowds out nothing", async () => {
    const critic = await critique(
      await working([reply('Theirs')], { input: { task: 'Long. '.repeat(5_000) } }),
    );
    await journal.append(critic.lease, { at: 0, entries: [reply('Mine')] }, []);

    expect([await found(critic, 'theirs'), await found(critic, 'mine')]).toEqual([[1], []]);
    const outline = await ask(critic, { ask: 'outline', max_chars: 1_000 });
    expect(outline).toMatch(/# Task\nLong\..*cut short.*# Failure\nBroke$/s);
    expect(outline.length).toBeLessThan(1_020);
  });

  it('is refused to any other job', async () => {
    const work = { ...(await working()), assignment: { kind: 'consult' } };
    await expect(answer(work, { ask: 'steps' })).rejects.toThrow('no record to read');
  });
});
