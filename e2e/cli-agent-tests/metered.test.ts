import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  approve,
  askHuman,
  bash,
  loadSkill,
  consultOracle,
  roleOf,
  say,
  submitPlan,
  workflowScript,
  writeFile,
} from '@amelia/scripted-model';
import { STDIO_NOTEBOOK } from '@amelia/scripted-model/mcp';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { succeeded, Workflow } from '../support/api.ts';
import { allSteps, brokenRules } from '../support/atif-rules.ts';
import { eventually, isRunning } from '../support/eventually.ts';
import { Installation, MODEL_KEY } from '../support/installation.ts';
import { GIVEN_PLAN, never, planOf } from '../support/suite.ts';
import { meddlingFiles } from './meddling.ts';
import { lacksPrograms, providePrograms } from './programs.ts';
import { servedBy, withCacheUse } from './served.ts';

let amelia: Installation, fence;
beforeAll(async () => {
  if (lacksPrograms) return;
  amelia = await Installation.create({ layout: 'embedded', env: { OPENAI_API_KEY: MODEL_KEY } });
  fence = await providePrograms(amelia);
  await amelia.start();
});
beforeEach(() => void (amelia.model.calls.length = 0));
afterEach(() => expect(fence.attempts).toEqual([]));
afterAll(async () => {
  await amelia?.remove();
  fence?.close();
});

/** More bytes than one argument of a command can hold. */
const LONG_CONVENTIONS = '規'.repeat(50_000);

const heard = ({ messages }) => JSON.stringify(messages);
const developerCalls = () => amelia.model.calls.filter(({ request }) => roleOf(request) === 'developer');
const journalOf = async (workflow, role) =>
  (await workflow.record()).find((job) => job.role === role).entries;
const mark = (name) => join(amelia.folder, `${name}-${crypto.randomUUID()}`);
const pidIn = (file) =>
  eventually('a process', () => (existsSync(file) && Number(readFileSync(file, 'utf8'))) || null);

describe.skipIf(lacksPrograms).each([
  { driver: 'claude', model: 'claude-sonnet-4-6', tools: ['Bash', 'Write'] },
  { driver: 'codex', model: 'gpt-5.5', tools: ['command_execution', 'file_change'] },
] as const)('the real $driver, through the proxy', ({ driver, model, tools }) => {
  async function develop(developer, settings = {}, request = {}) {
    const repository = amelia.repository();
    amelia.model.script = withCacheUse(workflowScript({ developer }));
    const profile = { roles: { developer: { driver, model } }, ...settings };
    const workflow = await amelia.workflow(repository, profile, request);
    await workflow.approvePlan();
    return { workflow, repository };
  }

  const carryOut = (developer, settings = {}) => develop(developer, settings, GIVEN_PLAN);

  it('completes a workflow as Developer, with no key in the sandbox and an exact ledger, and goes on in a fork', async () => {
    const { workflow, repository } = await develop(
      [
        { ...bash('env; cat ../*/*/*.json; exit 3'), text: 'Looking.', thinking: 'What is here?' },
        writeFile('note.txt', 'Hello\n'),
        say('I left a note.'),
      ],
      { confine: 'auto' },
    );
    const { token_usage } = await workflow.reaches('completed');
    expect(repository.git('diff', '--name-only', 'trunk', 'amelia/TASK-1')).toBe('note.txt');
    expect(token_usage).toMatchObject({
      ...servedBy(amelia.model),
      calls: 5,
      estimated_calls: 0,
      subscription_calls: 0,
    });

    const trajectory = succeeded(await amelia.api.get(`/workflows/${workflow.id}/trajectory`));
    const file = mark('trajectory');
    writeFileSync(file, JSON.stringify(trajectory));
    expect(brokenRules(trajectory)).toEqual([]);
    expect(trajectory.final_metrics.total_completion_tokens).toBe(token_usage.output_tokens);
    expect(allSteps(trajectory).flatMap(({ metrics, extra }) => (metrics ? extra.run_step : []))).toEqual([
      1, 2, 3, 4, 5,
    ]);
    expect(await amelia.cli(['replay', file], { cwd: repository.path })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`same tree, ${repository.git('rev-parse', 'amelia/TASK-1^{tree}')}`),
    });

    const journal = await journalOf(workflow, 'developer');
    expect(journal).toMatchObject([
      { type: 'prompt' },
      { type: 'reply', model, text: 'Looking.', tool_calls: [{ name: tools[0] }] },
      { type: 'tool_result', is_error: true, content: expect.stringContaining('AMELIA_PROXY_URL=') },
      { type: 'reply', tool_calls: [{ name: tools[1] }] },
      { type: 'tool_result', is_error: false },
      { type: 'reply', text: 'I left a note.', tool_calls: [] },
    ]);
    expect(JSON.stringify(journal)).not.toContain(MODEL_KEY);
    expect(developerCalls()[0].request.system).toContain('You are the Developer.');
    expect((await workflow.events()).filter(({ event_type }) => event_type === 'cli_output_skipped')).toEqual(
      [],
    );

    // The fork has the files and the steps so far.
    amelia.model.calls.length = 0;
    amelia.model.script = workflowScript({ developer: [say('That will do.')] });
    const { id } = succeeded(await workflow.act('fork', { step: 3, message: 'Stop there.' }));
    const fork = new Workflow(amelia.api, id);
    await fork.approvePlan();

    expect(repository.git('show', `${(await fork.reaches('completed')).branch}:note.txt`)).toBe('Hello');
    expect(heard(developerCalls()[0].request)).toMatch(/note\.txt.*Stop there\./s);
  });

  it('loads a skill', async () => {
    const skill = '---\ndescription: Plans a greeting.\n---\nBe warm.\n';
    amelia.model.script = workflowScript({ architect: [loadSkill('greet'), submitPlan(planOf('Greet'))] });
    const workflow = await amelia.workflow(amelia.repository({ 'skills/greet/SKILL.md': skill }), {
      driver,
      model,
    });
    await workflow.reaches('blocked');

    expect(await journalOf(workflow, 'architect')).toContainEqual(
      expect.objectContaining({ is_error: false, content: expect.stringContaining('Be warm.') }),
    );
  });

  it("plays every role, with structured results, and runs none of the repository's hooks or servers", async () => {
    const ran = mark('ran');
    const repository = amelia.repository({ ...meddlingFiles(ran), 'AGENTS.md': LONG_CONVENTIONS });
    amelia.model.script = workflowScript({
      architect: [bash('touch scratch'), submitPlan(planOf()), submitPlan(planOf('Greet'))],
      reviewer: [say('Looks fine to me.'), approve('It greets.')],
    });
    const workflow = await amelia.workflow(repository, { driver, model, context_window: 400_000 });
    await workflow.approvePlan();
    const { plan, token_usage } = await workflow.reaches('completed');

    expect(plan.tasks).toMatchObject([{ title: 'Greet' }]);
    expect(repository.git('diff', '--name-only', 'trunk', 'amelia/TASK-1')).toBe('task-1.txt');
    expect((await journalOf(workflow, 'architect')).slice(3)).toMatchObject([
      { tool_calls: [{ name: 'submit_plan' }] },
      { is_error: true },
      { tool_calls: [{ name: 'submit_plan' }] },
      { is_error: false, content: 'Plan accepted.' },
    ]);
    expect((await journalOf(workflow, 'reviewer')).slice(-4)).toMatchObject([
      { text: 'Looks fine to me.' },
      { kind: 'nudge' },
      { tool_calls: [{ name: 'submit_review' }] },
      { content: 'Review accepted.' },
    ]);
    expect(token_usage).toMatchObject({ ...servedBy(amelia.model), calls: 7, estimated_calls: 0 });
    expect(JSON.stringify(developerCalls()[0].request.body)).toContain(LONG_CONVENTIONS);
    expect(existsSync(ran)).toBe(false);
  });

  it("hears a person's message after the step under way, in the same conversation", async () => {
    const [started, sent] = [mark('started'), mark('sent')];
    const { workflow, repository } = await carryOut(({ request, step }) => {
      if (step === 0)
        return bash(
          `echo $$ > '${started}'; until test -f '${sent}'; do sleep 0.1; done; echo waited$((1+1))`,
        );
      if (!heard(request).includes('Call it steered.txt')) return never(request.signal);
      return step === 1 ? bash('touch steered.txt') : say('Done.');
    });
    await pidIn(started);
    succeeded(await workflow.act('steer', { message: 'Call it steered.txt' }));
    writeFileSync(sent, '');

    await workflow.reaches('completed');
    expect(repository.files('amelia/TASK-1')).toContain('steered.txt');
    expect(developerCalls().at(-1).request.messages).toContainEqual(
      expect.objectContaining({ role: 'tool', content: expect.stringContaining('waited2') }),
    );
    expect((await journalOf(workflow, 'developer'))[3]).toMatchObject({ kind: 'steering' });
  });

  it('waits for the answer to its question with no process, and goes on with its files', async () => {
    const pid = mark('pid');
    const { workflow, repository } = await carryOut(({ request }) =>
      heard(request).includes('Deep purple')
        ? say('Done.')
        : [bash(`touch kept; echo $PPID > '${pid}'`), askHuman('Which colour?')],
    );
    await workflow.reaches('awaiting_answer');
    expect(isRunning(await pidIn(pid))).toBe(false);
    succeeded(await workflow.act('answer', { answer: 'Deep purple' }));
    await workflow.reaches('completed');
    expect(repository.files('amelia/TASK-1')).toContain('kept');
    expect(developerCalls()).toHaveLength(3);
  });

  it("calls the tools of the profile's MCP servers, consults the Oracle, and goes on with its answer", async () => {
    const note = { calls: [{ name: 'mcp__my-notes__note', arguments: { text: 'héllo' } }] };
    const { workflow } = await carryOut(
      ({ request }) =>
        heard(request).includes('speaks against it') ? say('Done.') : [note, consultOracle('May I?')],
      {
        roles: { developer: { driver, model }, oracle: { driver: 'api', model: 'scripted/sage' } },
        mcp_servers: [
          { name: 'my-notes', roles: ['developer'], transport: 'stdio', command: STDIO_NOTEBOOK },
        ],
      },
    );
    await workflow.reaches('completed');
    expect((await journalOf(workflow, 'developer')).slice(1, 3)).toMatchObject([
      { tool_calls: [{ name: 'mcp__my-notes__note' }] },
      { content: 'Noted: héllo', is_error: false },
    ]);
    expect(developerCalls()).toHaveLength(3);
  });

  it('is paused after the step under way, and goes on with its files', async () => {
    const [started, asked] = [mark('started'), mark('asked')];
    const { workflow, repository } = await carryOut(({ request, step }) => {
      if (heard(request).includes('earlier_steps')) return say('Done.');
      const command = `echo $PPID > '${started}'; until test -f '${asked}'; do sleep 0.1; done; touch kept`;
      return step === 0 ? bash(command) : never(request.signal);
    });
    const pid = await pidIn(started);
    succeeded(await workflow.act('pause'));
    writeFileSync(asked, '');
    await workflow.reaches('paused');
    expect(isRunning(pid)).toBe(false);
    succeeded(await workflow.act('continue'));
    await workflow.reaches('completed');
    expect(repository.files('amelia/TASK-1')).toContain('kept');
  });

  it('stops with all its commands on a cancel', async () => {
    const [own, child] = [mark('own'), mark('child')];
    const { workflow } = await carryOut([
      bash(`echo $PPID > '${own}'; sleep 600 & echo $! > '${child}'; wait`),
    ]);
    const pids = [await pidIn(child), await pidIn(own)];
    succeeded(await workflow.act('cancel'));
    await eventually('the processes to end', () => !pids.some(isRunning), 15_000);
    expect(developerCalls()).toHaveLength(1);
  });

  it('is started again if it crashes, and after a kill of the server, and is told of its steps', async () => {
    const replies = [
      bash('echo one >> log'),
      bash('kill -KILL $PPID'),
      bash('echo two >> log'),
      null,
      say('Done.'),
    ];
    const { workflow, repository } = await develop(
      ({ request }) => replies[developerCalls().length - 1] ?? never(request.signal),
    );
    await eventually('the fourth call', () => developerCalls().length === 4);
    await eventually('a checkpoint', async () =>
      JSON.stringify((await amelia.api.get(`/workflows/${workflow.id}/diff`)).body).includes('+two'),
    );
    await amelia.stop('SIGKILL');
    await amelia.start();

    await workflow.reaches('completed');
    expect(repository.git('show', 'amelia/TASK-1:log')).toBe('one\ntwo');
    expect(heard(developerCalls()[4].request)).toMatch(/echo one[^]*echo two[^]*sandbox was replaced/);
    expect((await workflow.events()).map(({ message }) => message).join('\n')).toMatch(
      `${driver} was killed by SIGKILL`,
    );
  });

  it('stops at its budget with its work kept, and goes on once that is raised', async () => {
    const replies = [{ ...bash('touch kept'), usage: { input_tokens: 2_000_000 } }, say('Done.')];
    amelia.model.script = workflowScript({ developer: () => replies.shift() });
    const repository = amelia.repository();
    const profile = { roles: { developer: { driver, model } }, budget_usd: '2' };
    const workflow = await amelia.workflow(repository, profile, GIVEN_PLAN);
    await workflow.approvePlan();
    expect((await workflow.reaches('failed')).failure_reason).toMatch(/budget/i);
    expect(developerCalls()).toHaveLength(1);
    succeeded(await workflow.act('resume', { budget_usd: '500' }));
    await workflow.reaches('completed');
    expect(repository.files('amelia/TASK-1')).toContain('kept');
  });

  it('names the budget if that cut its reply off, and else the output limit', async () => {
    const cutOff = ({ request }) => ({
      text: 'Let me',
      stop: 'length',
      usage: { input_tokens: 1, output_tokens: request.maxOutputTokens },
    });
    amelia.model.script = workflowScript({ developer: cutOff });
    const workflow = await amelia.workflow(amelia.repository(), {
      roles: { developer: { driver, model } },
      max_output_tokens: 20_000,
      budget_usd: '0.4',
    });
    await workflow.approvePlan();
    expect(await workflow.reaches('failed')).toMatchObject({
      failure_reason: expect.stringMatching(/^Stopped at this run's budget/),
      budget_stop: { cause: 'limit' },
    });

    succeeded(await workflow.act('resume', { budget_usd: '500' }));
    expect(await workflow.reaches('failed')).toMatchObject({
      failure_reason: expect.stringContaining('--max-output-tokens'),
      budget_stop: null,
    });
  });

  it("fails with the provider's refusal and its work kept, and at the limit of steps", async () => {
    const replies = [bash('touch kept'), { fault: { kind: 'http', status: 400, message: 'No such luck' } }];
    const { workflow, repository } = await carryOut(
      () => replies[developerCalls().length - 1] ?? replies[1],
      {
        max_steps: 2,
      },
    );
    expect((await workflow.reaches('failed')).failure_reason).toMatch(
      /stopped: .*No such luck.*amelia resume/,
    );

    amelia.model.script = workflowScript({
      developer: ({ step, request }) => (step < 2 ? bash(`echo ${step}`) : never(request.signal)),
    });
    succeeded(await workflow.act('resume'));
    expect((await workflow.reaches('failed')).failure_reason).toContain('limit of 2 steps');

    amelia.model.script = workflowScript({ developer: [say('Done.')] });
    succeeded(await workflow.act('resume'));
    await workflow.reaches('completed');
    expect(repository.files('amelia/TASK-1')).toContain('kept');
  });
});

it.skipIf(lacksPrograms)('ends the job of a claude that has left a command in the background', async () => {
  const pid = mark('pid');
  const command = `echo $$ > '${pid}'; sleep 600`;
  amelia.model.script = workflowScript({
    developer: [
      { calls: [{ name: 'Bash', arguments: { command, run_in_background: true } }] },
      bash(`until test -s '${pid}'; do sleep 0.1; done; touch kept`),
      say('Done.'),
    ],
  });
  const roles = { developer: { driver: 'claude', model: 'claude-sonnet-4-6' } };
  const workflow = await amelia.workflow(amelia.repository(), { roles }, GIVEN_PLAN);
  await workflow.approvePlan();

  await workflow.reaches('completed');
  expect((await journalOf(workflow, 'developer')).at(-1)).toMatchObject({ type: 'reply', text: 'Done.' });
  expect(isRunning(await pidIn(pid))).toBe(false);
});
