import { randomUUID } from 'node:crypto';
import { agentOf, AgentTree, PROFILE_DEFAULTS } from '@amelia/contracts';
import { DirectRuns, Journal, Ledger, Records, Transcripts } from '@amelia/store';
import { nextLease, temporaryDatabase } from '@amelia/store/testing';
import { agentsOf, exportTrajectory, familyOf, stepsOf } from '@amelia/trajectory';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { brokenRules } from '../support/atif-rules.ts';

const database = await temporaryDatabase();
const [journal, ledger, records] = [Journal, Ledger, Records].map((Repository) => new Repository(database));

const mark = (agent) => (agent === 'main' ? undefined : agent);
const reply = (agent, ...calls) => ({
  ...{ type: 'reply', agent: mark(agent), model: 'm', text: '', stop: 'end', context_tokens: null },
  tool_calls: calls.map(([id, name]) => ({ id, name, arguments: '{}' })),
});
const result = (agent, call_id, act) => ({
  ...{ type: 'tool_result', agent: mark(agent), call_id, content: 'ok', is_error: false },
  act,
});

/** A run whose one job has these entries, and a call of one cent and one token for each of `payers`. */
async function stored(entries, payers = []) {
  const id = await new DirectRuns(database).create({
    input: { kind: 'agent', task: 'Task' },
    base: { commit: 'a'.repeat(40), branch: 'trunk' },
    ...{ worktree_path: `/${randomUUID()}`, worktree_name: 'x', instructions: null, by: 'tester' },
    ...{ profile_name: 'p', profile: PROFILE_DEFAULTS },
  });
  const lease = await nextLease(database, id);
  const tokens = { input_tokens: 0, output_tokens: 1, cache_read_tokens: 0, cache_creation_tokens: 0 };
  for (const agent of payers) {
    const estimate = { model: 'm', tokens, agent_id: mark(agent) };
    await ledger.open(lease, randomUUID(), estimate, { cost_usd: '0.01', source: 'given', rates: null });
  }
  await journal.append(lease, { at: 0, entries }, []);
  const record = await records.open(id);
  const facts = { id, createdAt: new Date(), task: 'Task', extra: { base_commit: null } };
  const document = JSON.parse((await Array.fromAsync(exportTrajectory(facts, record))).join(''));
  return { id, job: record.jobs[0], document };
}

const within = (one) => [one, ...(one.subagent_trajectories ?? []).flatMap(within)];

const SIDE_BY_SIDE = [
  reply('main', ['1', 'spawn_agent'], ['2', 'await_event']),
  result('main', '1', { type: 'spawn', name: 'a', task: 'Look' }),
  reply('a', ['1', 'spawn_agent'], ['2', 'bash']),
  result('a', '1', { type: 'spawn', name: 'b', task: 'Closer' }),
  reply('b'),
  { type: 'agent_end', agent: 'b', status: 'completed', text: 'Found', cancelled: [] },
  result('a', '2'),
  { type: 'notice', agent: 'a', kind: 'mail', text: 'b has ended', mail: { number: 1, from: 'b' } },
  reply('a', ['3', 'bash']),
];

it('gives each step its own entries, though those of others lie between them', async () => {
  const { id, job } = await stored(SIDE_BY_SIDE);
  const steps = [];
  for (const { agent, position, end } of stepsOf([job])) {
    const entries = await Array.fromAsync(records.entriesOf(job, agent, position, end));
    steps.push([agent, entries.map((entry) => entry.position)]);
  }
  expect(steps).toEqual([
    ['main', [0, 1]],
    ['a', [2, 3, 6, 7]],
    ['b', [4, 5]],
    ['a', [8]],
  ]);

  const page = await new Transcripts(database).page(id, job.id, { agent_id: 'a', before: 8, limit: 3 });
  expect(page.items.map(({ position }) => position)).toEqual([3, 6, 7]);
});

it("embeds each agent in its parent's trajectory, at the call that spawned it", async () => {
  const { id, job, document } = await stored(SIDE_BY_SIDE, ['main', 'a', 'a', 'b', 'nobody']);
  const [, main, a, b] = within(document);

  expect(main.steps.find(({ tool_calls }) => tool_calls).observation.results[0]).toMatchObject({
    source_call_id: '1',
    subagent_trajectory_ref: [{ trajectory_id: a.trajectory_id }],
  });
  expect(a.steps.find(({ extra }) => extra.kind === 'mail').extra).toMatchObject({ number: 1, from: 'b' });
  expect(b.extra).toMatchObject({ agent_id: 'b', parent: 'a', task: 'Closer', status: 'completed' });
  expect([main, a, b].map(({ final_metrics }) => final_metrics.total_cost_usd)).toEqual([0.05, 0.03, 0.01]);

  const own = await ledger.totalsByAgent(id, job.id, ['a', 'b']);
  expect(['main', 'a', 'b'].map((name) => own.get(name).cost_usd_exact)).toEqual(['0.02', '0.02', '0.01']);
});

it('exports any journal of several agents whole and by the rules, and finds its tree from a few entries', async () => {
  const name = fc.constantFrom('main', 'a', 'b', 'c');
  const child = fc.constantFrom('a', 'b', 'c');
  const act = fc.oneof(
    fc.record({ type: fc.constant('spawn'), name: child, task: fc.constant('Task') }),
    fc.record({ type: fc.constant('send'), to: name, text: fc.constant('Hi') }),
    fc.record({ type: fc.constant('cancel'), agents: fc.tuple(child) }),
    fc.constant(undefined),
  );
  const move = fc.record({
    agent: name,
    act,
    number: fc.integer({ min: 1, max: 4 }),
    kind: fc.constantFrom('call', 'call', 'call', 'wait', 'report', 'mail', 'nudge', 'end'),
  });
  const entriesOf = ({ agent, act, number, kind }, index) =>
    ({
      call: [reply(agent, [`${index}`, 'bash']), result(agent, `${index}`, act)],
      wait: [reply(agent, [`${index}`, 'await_event'])],
      report: [reply(agent)],
      mail: [{ type: 'notice', agent: mark(agent), kind, text: '', mail: { number, from: 'a' } }],
      nudge: [{ type: 'notice', agent: mark(agent), kind, text: '' }],
      end: [{ type: 'agent_end', agent, status: 'failed', text: 'No', cancelled: [] }],
    })[kind];
  const opening = [
    reply('main', ['first', 'spawn_agent']),
    result('main', 'first', { type: 'spawn', name: 'a', task: 'Task' }),
  ];

  await fc.assert(
    fc.asyncProperty(
      fc.array(move, { maxLength: 30, size: 'max' }),
      fc.array(name),
      async (moves, payers) => {
        const entries = [...opening, ...moves.flatMap(entriesOf)];
        const { job, document } = await stored(entries, payers);

        expect(brokenRules(document)).toEqual([]);
        expect(document.final_metrics.total_completion_tokens).toBe(payers.length);
        const exported = within(document).flatMap(({ steps, extra }) =>
          steps.flatMap((step) =>
            step.extra.run_step ? [[step.extra.run_step, extra.agent_id ?? 'main']] : [],
          ),
        );
        const replies = entries.filter(({ type }) => type === 'reply');
        expect(new Map(exported)).toEqual(new Map(replies.map((one, index) => [index + 1, agentOf(one)])));

        const whole = new AgentTree(entries);
        const found = familyOf(await agentsOf(job, records));
        for (const agent of whole.agents) {
          const { parent, status } = found.find(({ name }) => name === agent.name);
          expect([agent.name, parent, status]).toEqual([agent.name, agent.parent, whole.status(agent)]);
        }
      },
    ),
    { seed: 8, numRuns: 40 },
  );
});
