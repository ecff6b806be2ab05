import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  approve,
  bash,
  editFile,
  requestChanges,
  roleOf,
  say,
  workflowScript,
  writeFile,
} from '@amelia/scripted-model';
import { beforeAll, describe, expect, it } from 'vitest';
import { succeeded, Workflow } from '../support/api.ts';
import { allSteps, brokenRules } from '../support/atif-rules.ts';
import { eventually } from '../support/eventually.ts';
import { never, plans, sharedInstallation } from '../support/suite.ts';

let amelia, repository, base, workflow, detail, trajectory, requests, file;
const price = { pricing: { prompt: '0.000003', completion: '0.000015' }, context_length: 200_000 };
sharedInstallation((one) => (amelia = one), { model: { models: { 'scripted/model': price, other: price } } });

const BROKEN = '{"path":"a.txt","content":"ab';
const turns = {
  architect: [bash('touch by-the-architect'), ...plans('Greet', 'Count')], // Steps 1 and 2
  developer: ({ task, round }) => {
    if (task === 2) return [bash('cp tools/made count.txt'), say('Counted.')]; // 11 and 12
    if (round === 2) return [editFile('hello.txt', 'Hello', 'Good day'), say('Mended.')]; // 8 and 9
    return [
      { ...writeFile('hello.txt', 'Hello\n'), thinking: 'A greeting first.' }, // 3
      { calls: [{ name: 'write_file', arguments: BROKEN }, ...bash('seq 20000 | tee numbers.txt').calls] },
      bash('echo "key=$OPENROUTER_API_KEY" > environment.txt'), // 5
      say('Greeted.'),
    ];
  },
  reviewer: ({ task, round }) => (task === 1 && round === 1 ? requestChanges('Be formal') : approve()), // 7, 10, 13
};

const exported = async ({ id }) => succeeded(await amelia.api.get(`/workflows/${id}/trajectory`));
const replies = (one) => allSteps(one).filter(({ extra }) => extra.kind === 'reply');
const stepOf = (one, number) => replies(one).find(({ extra }) => extra.run_step === number);
const inCheckout = (...args) => amelia.cli(args, { cwd: repository.path });

function saved(name, content) {
  const path = join(amelia.folder, name);
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

async function expectValid(one) {
  const document = await exported(one);
  const usage = (await one.detail()).token_usage;
  expect(brokenRules(document)).toEqual([]);
  expect(document.final_metrics).toMatchObject({
    total_prompt_tokens: usage.input_tokens + usage.cache_read_tokens + usage.cache_creation_tokens,
    total_cached_tokens: usage.cache_read_tokens,
    total_completion_tokens: usage.output_tokens,
    extra: { total_cost_usd_exact: usage.cost_usd_exact, calls: usage.calls },
  });
  return document;
}

async function forked(request, from = workflow) {
  return new Workflow(amelia.api, succeeded(await from.act('fork', request)).id);
}

beforeAll(async () => {
  const script = workflowScript(turns);
  let calls = 0;
  amelia.model.script = async (request) =>
    ++calls === 4
      ? { fault: { kind: 'http', status: 500 } }
      : {
          ...(await script(request)),
          usage: { input_tokens: 100 * calls, cache_read_tokens: 7, output_tokens: 9 },
        };
  repository = amelia.repository({ '.gitignore': 'tools\n' });
  base = repository.git('rev-parse', 'HEAD');
  workflow = await amelia.workflow(repository, {
    setup_command: 'mkdir tools && echo 3 > tools/made',
    test_command: 'test -f hello.txt',
  });
  await workflow.approvePlan();
  detail = await workflow.reaches('completed');
  requests = amelia.model.calls.map(({ request }) => request);
  trajectory = await exported(workflow);
  file = saved('run.json', trajectory);
});

describe('a trajectory', () => {
  it("keeps every rule of ATIF, with the ledger's totals and an embedded trajectory for each agent", async () => {
    await expectValid(workflow);

    expect(trajectory.final_metrics.total_cost_usd).toBeGreaterThan(0);
    expect(trajectory.subagent_trajectories.map(({ extra }) => extra.role).join(' ')).toBe(
      'architect developer task_reviewer developer task_reviewer developer reviewer',
    );
    expect(trajectory.extra).toMatchObject({ base_commit: base, status: 'completed', result: detail.result });
    expect(trajectory.steps.find(({ extra }) => extra.event_type === 'approval_granted').source).toBe('user');
  });

  it('gives each reply its own call of the ledger, and a failed attempt a step of its own', () => {
    const calls = allSteps(trajectory).filter(({ metrics }) => metrics);

    expect(calls.map(({ metrics }) => metrics.prompt_tokens)).toEqual(
      requests.map((_, index) => (index === 3 ? 0 : 100 * (index + 1) + 7)),
    );
    expect(calls.map(({ extra }) => extra.run_step)).toEqual([
      1,
      2,
      3,
      undefined,
      4,
      5,
      6,
      7,
      8,
      9,
      10,
      11,
      12,
      13,
    ]);
  });

  it('is verbatim: prompts, thinking, broken arguments and whole outputs', () => {
    const [system, user] = trajectory.subagent_trajectories[1].steps.filter(
      ({ extra }) => extra.kind !== 'setup',
    );
    const { tool_calls, observation } = stepOf(trajectory, 4);

    expect([system.message, user.message]).toEqual([requests[2].system, requests[2].messages[0].text]);
    expect(stepOf(trajectory, 3).reasoning_content).toBe('A greeting first.');
    expect(tool_calls[0]).toMatchObject({ arguments: {}, extra: { raw_arguments: BROKEN } });
    expect(observation.results[1].content).toBe(requests[5].messages.at(-1).content);
    expect(observation.results[1].extra.full_output).toContain(
      repository.git('show', `${detail.branch}:numbers.txt`),
    );
  });

  it('is the same from the command line, printed or saved', async () => {
    const output = join(amelia.folder, 'saved.json');

    expect(JSON.parse((await inCheckout('trajectory', workflow.id)).stdout)).toEqual(trajectory);
    expect(await inCheckout('trajectory', workflow.id, '-o', output)).toMatchObject({ status: 0 });
    expect(JSON.parse(readFileSync(output, 'utf8'))).toEqual(trajectory);
  });

  it('is valid for a run that is queued, has failed, or was cancelled in the middle of a call', async () => {
    const queued = await amelia.workflow(amelia.repository(), {}, { start: false });
    expect(brokenRules(await exported(queued))).toEqual([]);

    amelia.model.script = () => ({ fault: { kind: 'http', status: 400 } });
    const stopped = await amelia.workflow(amelia.repository());
    await stopped.reaches('failed');
    expect((await expectValid(stopped)).extra.failure_reason).toMatch(/refused/);

    amelia.model.script = ({ signal }) => never(signal);
    succeeded(await stopped.act('resume'));
    await eventually('the second call', () => amelia.model.calls.length === 2);
    succeeded(await stopped.act('cancel'));
    const cancelled = await expectValid(stopped);
    expect(cancelled.extra.status).toBe('cancelled');
  });
});

describe('steps', () => {
  it('have the numbers of the trajectory, and the diff so far', async () => {
    const get = async (path) => succeeded(await amelia.api.get(`/workflows/${workflow.id}/steps${path}`));
    const changed = async (step) => (await get(`/${step}/changes`)).files.map(({ path }) => path);

    expect((await inCheckout('steps', workflow.id)).stdout).toMatch(
      /^8 +developer +scripted\/model +Task 1: edit_file hello.txt$/m,
    );
    expect(await get('?from=13')).toMatchObject({ total: 13, steps: [{ step: 13, role: 'reviewer' }] });
    expect(await get('/8')).toMatchObject({
      tree: stepOf(trajectory, 8).extra.tree,
      entries: [{ tool_calls: [{ name: 'edit_file' }] }, { type: 'tool_result' }],
    });
    expect(await changed(1)).toEqual([]);
    expect(await changed(3)).toEqual(['hello.txt']);
    expect(await changed(7)).toEqual(['environment.txt', 'hello.txt', 'numbers.txt']);
    expect(await amelia.api.get(`/workflows/${workflow.id}/steps/14`)).toMatchObject({
      status: 404,
      body: { error: 'There is no step 14. The last is 13.' },
    });
    expect((await amelia.api.get(`/workflows/${workflow.id}/steps/first`)).status).toBe(400);
  });
});

describe('a replay', () => {
  const withCommand = (step, command) => {
    const changed = structuredClone(trajectory);
    stepOf(changed, step).tool_calls[0].arguments.command = command;
    return saved('changed.json', changed);
  };

  it('reaches the delivered tree with no server or model, and leaves the checkout as it was', async () => {
    repository.commit({ 'later.txt': 'A later commit\n' });
    repository.write({ 'later.txt': 'Not committed\n' });
    const state = () => [
      repository.git('status', '--porcelain', '--ignored'),
      repository.git('count-objects'),
      repository.git('for-each-ref'),
    ];
    const before = state();
    const env = {
      AMELIA_URL: amelia.model.url,
      AMELIA_DATA_DIR: join(amelia.folder, 'none'),
      TMPDIR: join(amelia.folder, 'tmp'),
    };
    mkdirSync(env.TMPDIR);

    const { status, stdout } = await amelia.cli(['replay', file], { cwd: repository.path, env });

    expect(stdout).toContain(`reached the same tree, ${detail.result.tree}`);
    expect(stdout).toMatch(
      /setup: mkdir tools.*step 11: bash cp tools\/made count.txt.*not the one that is checked out/s,
    );
    expect(stdout).not.toContain('by-the-architect');
    expect(status).toBe(0);
    expect(state()).toEqual(before);
    expect([readdirSync(env.TMPDIR), existsSync(env.AMELIA_DATA_DIR), amelia.model.calls]).toEqual([
      [],
      false,
      [],
    ]);
  });

  it('names the first step that differs', async () => {
    const { status, stdout, stderr } = await inCheckout(
      'replay',
      withCommand(5, 'echo gone; exit 3'),
      '--json',
    );

    expect(status).toBe(1);
    expect(stderr).toContain('step 5: bash echo gone; exit 3');
    expect(JSON.parse(stdout).difference).toMatchObject({
      step: 5,
      expected_tree: stepOf(trajectory, 5).extra.tree,
      tree: stepOf(trajectory, 4).extra.tree,
      calls: [{ failed: false, failed_in_replay: true, output: expect.stringContaining('gone') }],
    });
  });

  it('runs nothing on a dry run, or in a repository without the commit', async () => {
    const witness = join(amelia.folder, 'witness');
    const changed = withCommand(5, `touch ${witness}`);

    expect(await inCheckout('replay', changed, '--dry-run')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`step 5: bash touch ${witness}`),
    });
    expect(await amelia.cli(['replay', changed], { cwd: amelia.repository().path })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`made for commit ${base}`),
    });
    expect(existsSync(witness)).toBe(false);
  });

  it('ends its commands and clears up when it is interrupted', async () => {
    const env = { TMPDIR: join(amelia.folder, 'interrupted') };
    const witness = join(amelia.folder, 'began');
    mkdirSync(env.TMPDIR);
    const changed = withCommand(5, `touch ${witness}; sleep 600`);
    const replaying = amelia.launch(['replay', changed], { cwd: repository.path, env });
    await eventually('the command to begin', () => existsSync(witness));

    await replaying.end('SIGINT');

    expect(await replaying.ended).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('was stopped'),
    });
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });
});

describe('a fork', () => {
  it("waits for its own approval, then goes on from the step's transcript and files, with its model and message", async () => {
    amelia.model.script = workflowScript({
      developer: ({ task }) =>
        task === 1 ? say('Done here.') : [bash('cat hello.txt > seen.txt'), say('Seen.')],
    });
    const options = ['--step', '8', '--model', 'other', '--message', 'Stop there.', '--json'];
    const fork = new Workflow(
      amelia.api,
      JSON.parse((await inCheckout('fork', workflow.id, ...options)).stdout).id,
    );

    expect(await fork.detail()).toMatchObject({
      stage: 'awaiting_approval',
      approval: null,
      plan: detail.plan,
      base: detail.base,
      token_usage: null,
      forked_from: { workflow_id: workflow.id, step: 8 },
    });
    expect(await workflow.act('fork', { step: 3 })).toMatchObject({ status: 409 });
    await fork.approvePlan();
    const { branch, result } = await fork.reaches('completed');

    const asked = amelia.model.calls.map(({ request }) => request);
    expect(asked.map((one) => `${roleOf(one)} ${one.model}`).slice(0, 2)).toEqual([
      'developer other',
      'reviewer scripted/model',
    ]);
    expect(asked[0].messages.slice(0, 3)).toEqual(requests[9].messages);
    expect(asked[0].messages.at(-1).text).toContain('Stop there.');
    expect(repository.git('show', `${branch}:seen.txt`)).toBe('Good day');
    expect(repository.files(branch)).not.toContain('count.txt');
    expect(await exported(workflow)).toEqual(trajectory);

    const own = await expectValid(fork);
    const copied = replies(own).filter(({ is_copied_context }) => is_copied_context);
    expect(copied.map(({ extra, metrics }) => metrics ?? extra.run_step)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(allSteps(own).find(({ extra }) => extra.kind === 'steering')).toMatchObject({ source: 'user' });
    expect((await inCheckout('replay', saved('fork.json', own))).stdout).toContain(
      `same tree, ${result.tree}`,
    );
  });

  it('from the last verdict delivers the same tree, with no call and its tests counted', async () => {
    const fork = await forked({ step: 13 });
    await fork.approvePlan();

    expect((await fork.reaches('completed')).result).toMatchObject({
      tree: detail.result.tree,
      tests: 'passed',
    });
    expect(amelia.model.calls).toEqual([]);
    const reviews = async ({ id }) => succeeded(await amelia.api.get(`/workflows/${id}/reviews`));
    expect(await reviews(fork)).toEqual(await reviews(workflow));
  });

  it("from the Architect's step plans on, and asks for approval as any workflow does", async () => {
    amelia.model.script = workflowScript({ architect: plans('Another way') });
    const fork = await forked({ step: 1 });

    expect((await fork.reaches('awaiting_approval')).plan.tasks).toMatchObject([{ title: 'Another way' }]);
    expect(amelia.model.calls.map(({ request }) => request.messages.slice(0, 3))).toEqual([
      requests[1].messages,
    ]);
    succeeded(await fork.act('cancel'));
  });

  it('is refused for a step or a profile that does not exist', async () => {
    expect((await workflow.act('fork', { step: 14 })).status).toBe(404);
    expect((await workflow.act('fork', { step: 0 })).status).toBe(400);
    expect((await workflow.act('fork', { step: 3, profile: 'none' })).body.error).toMatch(
      /no profile "none"/,
    );
  });
});
