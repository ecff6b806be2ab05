import { join } from 'node:path';
import {
  bash,
  isTitleRequest,
  roleOf,
  say,
  spawnAgent,
  together,
  treeScript,
  workflowScript,
} from '@amelia/scripted-model';
import { afterEach, describe, expect, it } from 'vitest';
import { allSteps, brokenRules } from '../support/atif-rules.ts';
import { Run } from '../support/run.ts';
import { sharedInstallation } from '../support/suite.ts';

const listed = (prompt) => ({ pricing: { prompt, completion: '0' }, context_length: 1_000_000 });
const models = {
  'scripted/model': listed('0.001'),
  'scripted/fast': listed('0.000001'),
  'scripted/strong': listed('1'),
};
const LONG_TASK = 'Count, one number at a time.\nWrite each into count.txt.';

let amelia;
sharedInstallation((installation) => (amelia = installation), { replicas: 1, model: { models } });
const setModels = (settings) => amelia.api.request('PATCH', '/settings', settings);
afterEach(() => setModels({ system_model_fast: '', system_model_strong: '' }));

/** Each step fills a sixth of the window. */
const count = (step) => bash(`echo ${step} >> count.txt; seq ${step} 9000`);
const counting = (steps) =>
  workflowScript({ developer: ({ step }) => (step < steps ? count(step) : say('Done.')) });
const modelsFor = (wanted) =>
  new Set(
    amelia.model.calls
      .map(({ request }) => request)
      .filter(wanted)
      .map(({ model }) => model),
  );
const isSummary = ({ toolChoice }) => toolChoice === 'none';

async function start(task, repository = amelia.repository()) {
  const profile = await amelia.profile({ context_window: 16_000 });
  return Run.start(amelia.api, {
    kind: 'agent',
    task,
    profile,
    report: false,
    worktree_path: repository.path,
  });
}

describe('the system models', () => {
  it('write the title and the summaries, each call in the ledger at its own price', async () => {
    await setModels({ system_model_fast: 'anthropic:scripted/fast' });
    amelia.model.script = counting(8);

    const run = await start(LONG_TASK);

    expect((await run.reaches('completed')).title).toBe('A scripted title');
    expect([modelsFor(isTitleRequest), modelsFor(isSummary)]).toEqual([
      new Set(['scripted/fast']),
      new Set(['scripted/fast']),
    ]);
    const trajectory = (await amelia.api.get(`/runs/${run.id}/trajectory`)).body;
    expect(brokenRules(trajectory)).toEqual([]);
    const asides = allSteps(trajectory).filter(({ extra }) => ['title', 'summary'].includes(extra?.kind));
    const calls = amelia.model.calls.filter(({ request }) => request.model === 'scripted/fast');
    expect(asides.map(({ metrics }) => metrics.cost_usd)).toEqual(
      calls.map(({ usage }) => expect.closeTo(usage.input_tokens / 1e6, 9)),
    );
  });

  it("leave a failed call to the profile's model", async () => {
    await setModels({ system_model_fast: 'scripted/fast' });
    const script = counting(8);
    amelia.model.script = (request) =>
      request.model === 'scripted/fast' ? { fault: { kind: 'http', status: 404 } } : script(request);

    const run = await start(LONG_TASK);

    expect((await run.reaches('completed')).title).toBe('A scripted title');
    expect(modelsFor(isSummary)).toEqual(new Set(['scripted/fast', 'scripted/model']));
    expect((await run.events()).find(({ event_type }) => event_type === 'model_retrying').message).toMatch(
      /goes to scripted\/model instead. scripted\/fast/,
    );
  });

  it('cost a run nothing but its title if none answers', async () => {
    const script = counting(1);
    amelia.model.script = (request) =>
      isTitleRequest(request) ? { fault: { kind: 'http', status: 500 } } : script(request);

    const run = await start(LONG_TASK);

    expect((await run.reaches('completed')).title).toBe(LONG_TASK.replace('\n', ' '));
    expect(modelsFor(isTitleRequest)).toEqual(new Set(['scripted/model']));
  });

  it('write the report, and leave the work to the profile', async () => {
    await setModels({ system_model_strong: 'scripted/strong' });
    const run = await start('Count');
    await run.reaches('completed');

    const { body } = await amelia.api.post(`/runs/${run.id}/report`);
    await new Run(amelia.api, body.run.id).reaches('completed');

    expect(modelsFor((request) => roleOf(request) === 'critic')).toEqual(new Set(['scripted/strong']));
    expect(modelsFor((request) => roleOf(request) !== 'critic')).toEqual(new Set(['scripted/model']));
    const { by_model } = (await amelia.api.get('/usage')).body;
    expect(by_model[0].name).toBe('scripted/strong');
  });

  it('are named when their key is missing', async () => {
    await setModels({ system_model_fast: 'gemini:quick' });

    const { failure_reason } = await (await start('Count')).reaches('failed');

    expect(failure_reason).toMatch(/system_model_fast cannot be used. GEMINI_API_KEY is not set/);
  });

  it('are set and cleared from the command line, which refuses what is no model', async () => {
    const set = (value) => amelia.cli(['config', 'server', 'set', 'system_model_fast', value, '--json']);

    expect(JSON.parse((await set('llama3:8b')).stdout).system_model_fast).toBe('llama3:8b');
    expect(await set('anthropic:')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('DRIVER:MODEL'),
    });
    expect(JSON.parse((await set('')).stdout).system_model_fast).toBe('');
  });
});

it('4: a runner that takes over after many compactions goes on with the same conversation and files', async () => {
  const steps = 70;
  const once = join(amelia.folder, 'killed');
  const kill = bash(`echo 65 >> count.txt; if mkdir '${once}'; then kill -9 $PPID; fi 2>/dev/null`);
  amelia.model.script = workflowScript({
    developer: ({ step }) => (step === 65 ? kill : step < steps ? count(step) : say('Done.')),
  });
  const repository = amelia.repository();

  const run = await start('Count', repository);
  const { result } = await run.reaches('completed');

  const numbers = Array.from({ length: steps }, (_, step) => step).join('\n');
  expect(repository.git('show', `${result.delivery.branch}:count.txt`).trim()).toBe(numbers);
  const [{ entries }] = await run.record();
  const recorded = (wanted) => entries.filter(({ type }) => type === wanted);
  expect(recorded('reply')).toHaveLength(steps + 1);
  expect(recorded('compaction').length).toBeGreaterThan(10);
  expect(recorded('takeover')).not.toEqual([]);
  expect(modelsFor(isTitleRequest).size).toBe(0);
});

it('4: so does a tree, whose agents have each forgotten their own steps', async () => {
  const steps = 12;
  const once = join(amelia.folder, 'tree killed');
  const kill = `if mkdir '${once}'; then kill -9 $PPID; fi 2>/dev/null`;
  const countInto =
    (name) =>
    ({ step }) =>
      step < steps
        ? bash(`echo ${step} >> ${name}; seq ${step} 9000; ${step === 10 ? kill : ':'}`)
        : say('Counted.');
  amelia.model.script = treeScript({
    main: [together(spawnAgent('left'), spawnAgent('right')), say('Both have counted.')],
    left: countInto('left'),
    right: countInto('right'),
  });
  const repository = amelia.repository();

  const run = await start('Count twice', repository);
  const { result } = await run.reaches('completed');

  const numbers = Array.from({ length: steps }, (_, step) => step).join('\n');
  const [{ entries }] = await run.record();
  const beforeCrash = entries.slice(0, entries.findIndex(({ type }) => type === 'takeover') + 1);
  for (const name of ['left', 'right']) {
    expect(repository.git('show', `${result.delivery.branch}:${name}`).trim()).toBe(numbers);
    expect(beforeCrash.filter(({ type, agent }) => type === 'compaction' && agent === name)).not.toEqual([]);
    expect(entries.filter(({ mail }) => mail?.from === name)).toHaveLength(1);
  }
});
