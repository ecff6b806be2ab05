import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  approve,
  bash,
  requestChanges,
  roleOf,
  say,
  submitPlan,
  turnOf,
  workflowScript,
  writeFile,
} from '@amelia/scripted-model';
import { expect, it } from 'vitest';
import { Workflow } from '../support/api.ts';
import { planOf, plans, sharedInstallation } from '../support/suite.ts';

let amelia;
const model = (prompt, completion) => ({ pricing: { prompt, completion }, context_length: 200_000 });
const models = {
  'minimax/minimax-m2': model('0.0000003', '0.0000012'),
  cheap: model('0', '0'),
  strong: model('0.000003', '0.000015'),
  'scripted/model': model('0', '0'),
};
sharedInstallation((one) => (amelia = one), { model: { models } });

const requestsOf = (role) =>
  amelia.model.calls.map(({ request }) => request).filter((request) => roleOf(request) === role);
const briefingsOf = (role) =>
  requestsOf(role)
    .filter((request) => turnOf(request).step === 0)
    .map(({ system, messages }) => system + messages[0].text);

it('takes an issue to a tested and reviewed branch, by the commands of the README', async () => {
  const repository = amelia.repository({ 'AGENTS.md': 'Indent with tabs.\n', 'auth.txt': 'old\n' });
  writeFileSync(join(amelia.dataDirectory, 'AGENTS.md'), '\uFEFFBe brief.\r\n', 'utf16le');
  const base = repository.git('rev-parse', 'HEAD');
  const usage = { input_tokens: 1_000, output_tokens: 100 };
  const script = workflowScript({
    architect: [bash('ls'), ...plans('Add the client', 'Port the module')],
    developer: ({ task, round }) => [
      task === 1
        ? writeFile('client.txt', `round ${round}\n`)
        : writeFile('auth.txt', round === 1 ? 'broken\n' : 'new\n'),
      say(`Report ${task}.${round}`),
    ],
    reviewer: ({ task, round }) =>
      task === 1 && round === 1
        ? requestChanges('Not yet', [{ message: 'Name the round', path: 'client.txt', line: 1 }])
        : approve(),
  });
  amelia.model.script = async (request) => ({ ...(await script(request)), usage });
  const run = async (...args) => {
    const { status, stdout, stderr } = await amelia.cli(args, { cwd: repository.path });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    return stdout;
  };

  await run(
    ...[
      'config',
      'profile',
      'create',
      'dev',
      '--driver',
      'api',
      '--model',
      'minimax/minimax-m2',
      '--activate',
    ],
    ...[
      '--test-command',
      'cat auth.txt; grep -q new auth.txt',
      '--role',
      'task_reviewer=api:cheap',
      '--role',
      'reviewer=anthropic:strong',
    ],
  );
  const { id } = JSON.parse(
    await run('start', 'TASK-1', '--title', 'Port the auth module to the new API', '--json'),
  );
  await new Workflow(amelia.api, id).reaches('blocked');
  expect(await run('status')).toMatch(
    /awaiting approval[^]*\$0\.00084 for 2 model calls[^]*2\. Port the module[^]*amelia approve/,
  );
  await run('approve');
  expect(await run('logs', '--follow')).toMatch(
    /Preparing a sandbox[^]*bash ls[^]*tester approved plan 1[^]*test failed[^]*test passed[^]*on branch amelia\/TASK-1, tested and reviewed\n$/,
  );

  expect(repository.git('log', '--format=%s', `${base}..amelia/TASK-1`)).toBe(
    'Port the module\nAdd the client',
  );
  expect(repository.git('show', 'amelia/TASK-1:auth.txt', 'amelia/TASK-1~:client.txt')).toBe('new\nround 2');
  expect(await run('diff')).toMatch(/-old\n\+new\n[^]*\+round 2\n/);
  // Ten calls at $0.00042, two that are free, and one at $0.0045.
  expect(await run('status')).toMatch(
    /branch amelia\/TASK-1, tested and reviewed[^]*\$0\.0087 for 13 model calls/,
  );

  expect(requestsOf('reviewer').map(({ format, model }) => `${format}:${model}`)).toEqual([
    'openai:cheap',
    'openai:cheap',
    'anthropic:strong',
  ]);
  const [, fixing, second, mending] = briefingsOf('developer');
  expect(fixing).toMatch(/Port the auth module[^]*Name the round/);
  expect(second).toContain('Report 1.2');
  expect(mending).toContain('broken');
  expect(briefingsOf('reviewer').at(-1)).toMatch(/\+new/);
  expect(briefingsOf('reviewer').at(-1)).toContain('grep -q new auth.txt');
  for (const briefing of ['architect', 'developer', 'reviewer'].flatMap(briefingsOf)) {
    expect(briefing).toMatch(/Be brief\.[^]*Indent with tabs\./);
  }
});

it('sends a bad plan back with its reasons, and replans on rejection', async () => {
  const repository = amelia.repository();
  const outside = planOf('Escape');
  outside.tasks[0].files = ['../secrets'];
  amelia.model.script = workflowScript({
    architect: ({ prompt }) =>
      prompt.includes('Split it up') ? plans('First', 'Second') : [submitPlan(outside), ...plans('Whole')],
  });
  const workflow = await amelia.workflow(repository);
  expect((await workflow.reaches('blocked')).plan).toMatchObject({ version: 1, tasks: [{ title: 'Whole' }] });
  expect(requestsOf('architect')[1].messages.at(-1).content).toMatch(/outside the repository/);
  expect((await workflow.events()).filter(({ event_type }) => event_type === 'plan_invalid')).toMatchObject([
    { message: expect.stringContaining('../secrets') },
  ]);

  expect((await amelia.cli(['reject', 'Split it up'], { cwd: repository.path })).status).toBe(0);
  expect((await workflow.reaches('blocked')).plan).toMatchObject({
    version: 2,
    markdown: expect.stringContaining('## Task 2: Second'),
  });
  expect(await workflow.act('approve', { plan_version: 1 })).toMatchObject({
    status: 422,
    body: { code: 'INVALID_STATE' },
  });

  const race = await Promise.all([
    workflow.act('reject', { feedback: 'No', plan_version: 2 }),
    workflow.act('approve', { plan_version: 2 }),
  ]);
  expect(race.map(({ status }) => status).sort()).toEqual([200, 422]);
  await workflow.act('cancel');
});

it('fails when the rounds run out, hands over the work so far, and can go on', async () => {
  const repository = amelia.repository();
  amelia.model.script = workflowScript({
    reviewer: ({ round }) => (round === 1 ? requestChanges('Needs a test') : approve()),
  });
  const workflow = await amelia.workflow(
    repository,
    { max_review_rounds: 1 },
    { plan: planOf('Write a note') },
  );
  await workflow.approvePlan();
  expect((await workflow.reaches('failed')).failure_reason).toMatch(/the Reviewer still asks for changes/);
  expect(repository.deliveredBranches()).toEqual([]);
  const cli = async (...args) => (await amelia.cli(args, { cwd: repository.path })).stdout;
  expect(await cli('status')).toMatch(/Needs a test[^]*amelia resume[^]*amelia take/);

  expect(await cli('take')).toContain('amelia/TASK-1-unfinished');
  expect(repository.git('log', '-1', '--format=%s', 'amelia/TASK-1-unfinished')).toBe(
    'Unreviewed: Write a note',
  );
  expect(await workflow.detail()).toMatchObject({ status: 'failed', result: { reviewed: false } });

  await cli('take');
  expect(repository.deliveredBranches()).toEqual(['amelia/TASK-1-unfinished']);

  repository.git('branch', 'amelia/TASK-1');
  await cli('resume');
  expect((await workflow.reaches('completed')).result).toMatchObject({
    branch: 'amelia/TASK-1-2',
    tests: 'untested',
    reviewed: true,
  });
  expect(await cli('status')).toContain('reviewed but untested');
});

it('delivers into the worktree when asked, and loses neither side of a conflict', async () => {
  const repository = amelia.repository();
  const workflow = await amelia.workflow(repository, { deliver: 'worktree' }, { plan: planOf('Write') });
  repository.write({ 'task-1.txt': 'Mine\n', 'README.md': 'Edited meanwhile\n' });
  await workflow.approvePlan();
  expect((await workflow.reaches('failed')).failure_reason).toContain('task-1.txt');
  expect(repository.read('task-1.txt')).toBe('Mine\n');

  repository.git('clean', '--force');
  await workflow.act('resume');
  expect((await workflow.reaches('completed')).branch).toBeNull();
  expect(repository.git('status', '--porcelain')).toBe(' M README.md\n?? task-1.txt');
  expect(repository.deliveredBranches()).toEqual([]);
});

it('says so when the worktree is gone, and when nothing was changed', async () => {
  const repository = amelia.repository();
  const moveAway = () => renameSync(repository.path, `${repository.path} moved`);
  const putBack = () => renameSync(`${repository.path} moved`, repository.path);
  amelia.model.script = workflowScript({ developer: () => (moveAway(), say('It is done already.')) });
  const workflow = await amelia.workflow(repository, {}, { plan: planOf('Write') });
  await workflow.reaches('blocked');
  moveAway();
  expect(await workflow.act('approve')).toMatchObject({
    status: 400,
    body: { error: expect.stringMatching(/is gone.*Put it back/) },
  });

  putBack();
  await workflow.approvePlan();
  expect((await workflow.reaches('failed')).failure_reason).toMatch(/is gone.*amelia diff/);
  putBack();
  await workflow.act('resume');
  expect((await workflow.reaches('completed')).result.empty).toBe(true);
  expect((await amelia.cli(['status', workflow.id])).stdout).toMatch(/No file was changed(?![^]*git merge)/);
});

it.each([
  ['a wrong key', { api_key_env: 'USER' }, /USER.*amelia resume/, { api_key_env: null }],
  [
    'a missing key',
    { api_key_env: 'UNSET_KEY' },
    /^UNSET_KEY is not set.*amelia resume/,
    { api_key_env: null },
  ],
  [
    'an unknown model',
    { model: 'no/such-model' },
    /no\/such-model.*amelia config profile edit/,
    { model: 'cheap' },
  ],
  [
    'a setup command that fails',
    { setup_command: 'echo No registry; exit 3' },
    /No registry/,
    { setup_command: null },
  ],
])(
  'says in one line what to do about %s, and resumes once it is mended',
  async (_, settings, reason, mended) => {
    const workflow = await amelia.workflow(amelia.repository(), settings);
    const { failure_reason, profile } = await workflow.reaches('failed');
    expect(failure_reason).toMatch(reason);
    expect(failure_reason).not.toContain('\n');

    await amelia.api.request('PATCH', `/profiles/${profile}`, mended);
    await workflow.act('resume');
    expect((await workflow.reaches('blocked')).failure_reason).toBeNull();
  },
);
