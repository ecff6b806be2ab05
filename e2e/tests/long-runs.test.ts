import { bash, say, workflowScript, writeFile } from '@amelia/scripted-model';
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { succeeded } from '../support/api.ts';
import { eventually } from '../support/eventually.ts';
import { GitHubStandIn } from '../support/github/index.ts';
import { SUITE_LAYOUT } from '../support/installation.ts';
import { Run } from '../support/run.ts';
import { never, sharedInstallation } from '../support/suite.ts';

const github = await GitHubStandIn.start();
let amelia, profile;

sharedInstallation((one) => (amelia = one), { env: github.environment, replicas: 1 });
beforeEach(async () => {
  profile ??= await amelia.profile({ activate: true, max_steps: 2 });
});
afterAll(() => github[Symbol.asyncDispose]());

const refusal = (status, error) => ({ status, body: { error: expect.stringMatching(error) } });
const plays = (developer) => (amelia.model.script = workflowScript({ developer }));
const requests = () => amelia.model.calls.map(({ request }) => request);
const task = (more) => ({ kind: 'agent', task: 'Leave a note', report: false, ...more });
const chat = ({ path }) => Run.start(amelia.api, { kind: 'chat', message: 'Hello', worktree_path: path });
const settings = async (changes) => succeeded(await amelia.api.request('PATCH', '/settings', changes));

describe('an autonomous run', () => {
  it('is refused with no task', async () => {
    const request = task({ task: ' \n', worktree_path: amelia.repository().path });
    expect(await amelia.api.post('/runs', request)).toMatchObject(
      refusal(400, /say what the agent is to do/),
    );
  });

  it('stops at its budget, goes on with a larger one and the chosen model, and knows no step limit', async () => {
    const repository = amelia.repository();
    const cwd = repository.path;
    succeeded(
      await amelia.api.request('PUT', '/prices', { model: 'scripted/other', input: '1', output: '0' }),
    );
    plays([
      { ...bash('echo 1 >> n'), costUsd: 1 },
      bash('echo 2 >> n'),
      bash('echo 3 >> n'),
      say('Counted.'),
    ]);

    const flags = ['--task', 'Count', '--model', 'scripted/other', '--budget-usd', '0.5'];
    const stopped = await amelia.cli(['agent', 'run', ...flags, '--no-report'], { cwd });
    const [, id] = /`amelia agent resume (\S+) --budget-usd AMOUNT`/.exec(stopped.stderr);
    expect(stopped).toMatchObject({ status: 1, stdout: '' });
    const resumed = await amelia.cli(['agent', 'resume', id, '--budget-usd', '5']);

    const branch = `amelia/agent-${id.slice(0, 8)}`;
    expect(resumed).toMatchObject({
      status: 0,
      stdout: 'Counted.\n',
      stderr: expect.stringContaining(branch),
    });
    expect(requests().map(({ model }) => model)).toEqual(Array(4).fill('scripted/other'));
    expect(repository.git('show', `${branch}:n`)).toBe('1\n2\n3');
    expect(repository.git('log', '-1', '--format=%B', branch)).toBe(`Count\n\nCounted.\n\nAmelia-Run: ${id}`);
    expect(repository.git('status', '--porcelain')).toBe('');
  });

  it('holds a protected change, hears an objection, and opens a pull request once it is allowed', async () => {
    const repository = github.repository();
    const request = task({
      repository: repository.url,
      profile: await amelia.profile({ deliver: 'pull-request' }),
    });
    expect(await amelia.api.post('/runs', request)).toMatchObject(refusal(403, /repo add .* --agent-runs/));
    const { name } = succeeded(await amelia.api.post('/repositories', { url: repository.url }));
    onTestFinished(() => amelia.api.request('DELETE', `/repositories/${name}`));
    expect(await amelia.api.post('/runs', request)).toMatchObject(refusal(403, /repo edit .* --agent-runs/));
    succeeded(await amelia.api.request('PATCH', `/repositories/${name}`, { agent_runs: true }));
    plays([
      writeFile('Jenkinsfile', 'rash\n'),
      say('Done.'),
      writeFile('Jenkinsfile', 'careful\n'),
      say('This fixes #99, @ann.'),
    ]);

    const run = await Run.start(amelia.api, request);
    const { protected_change: first } = await run.reaches('awaiting_second_approval');
    expect(succeeded(await amelia.api.get('/inbox')).runs).toMatchObject([
      { kind: 'protected_change', summary: 'Jenkinsfile' },
    ]);
    expect((await amelia.cli(['reject', 'Be careful', run.id])).status).toBe(0);
    await run.reaches('awaiting_second_approval');

    expect(requests()[2].messages.at(-1).text + requests()[2].messages.at(-2).text).toContain('Be careful');
    expect(await run.act('allow', { tree: first.tree })).toMatchObject(refusal(422, /not the change/));
    expect(repository.hosted.deliveredBranches()).toEqual([]);
    expect((await amelia.cli(['allow', run.id])).status).toBe(0);
    const { delivery } = (await run.reaches('completed')).result;

    expect(repository.pulls).toMatchObject([
      { title: 'Leave a note', head: delivery.branch, number: delivery.pull_request.number },
    ]);
    expect(repository.hosted.git('show', `${delivery.branch}:Jenkinsfile`)).toBe('careful');
    expect(repository.hosted.git('rev-list', '--count', `trunk..${delivery.branch}`)).toBe('1');
    expect(repository.pulls[0].body).toMatch(/Unreviewed[^]*allowed by/);
    expect(repository.pulls[0].body).not.toContain('fixes #99, @ann');
  });
});

describe('a chat', () => {
  it('rests between turns, wakes with its files, and delivers when finished', async () => {
    const repository = amelia.repository();
    plays([bash('echo one >> log.txt'), say('Hi.'), bash('echo two >> log.txt; cat log.txt'), say('Added.')]);
    const run = await chat(repository);
    expect(await run.reaches('idle')).toMatchObject({ status: 'blocked', reply: 'Hi.' });
    expect(await run.jobs()).toMatchObject([{ status: 'waiting' }]);

    succeeded(await run.act('steer', { message: 'One more' }));
    expect((await run.reaches('idle')).reply).toBe('Added.');

    expect(requests()).toHaveLength(4);
    expect(requests()[2].messages.slice(3)).toMatchObject([
      { role: 'assistant', text: 'Hi.' },
      { role: 'user', text: expect.stringMatching(/^<message>\nOne more/) },
    ]);
    expect(requests()[3].messages.at(-1).content).toContain('one\ntwo');
    expect((await run.events()).map(({ event_type }) => event_type)).not.toContain('job_recovered');
    expect(succeeded(await amelia.api.get(`/runs/${run.id}/diff`))).toContain('+one\n+two');
    expect(repository.deliveredBranches()).toEqual([]);
    expect((await run.act('follow-up', { task: 'More' })).body.error).toContain(`amelia finish ${run.id}`);

    succeeded(await run.act('finish'));
    const { delivery } = (await run.reaches('completed')).result;
    expect(repository.git('show', `${delivery.branch}:log.txt`)).toBe('one\ntwo');
    expect(await run.jobs()).toMatchObject([{ status: 'done' }, { status: 'done' }]);
  });

  it('takes a place among max_concurrent only while it is at work', async () => {
    await settings({ max_concurrent: 1 });
    onTestFinished(() => settings({ max_concurrent: 5 }));
    const repository = amelia.repository();
    plays(({ prompt, request }) => (prompt.includes('Hello') ? say('Hi.') : never(request.signal)));
    const resting = await chat(repository);
    await resting.reaches('idle');
    const request = task({ worktree_path: repository.path });
    const busy = await Run.start(amelia.api, request);

    const full = refusal(429, /max_concurrent/);
    expect(await amelia.api.post('/runs', request)).toMatchObject(full);
    await expect(amelia.workflow(repository)).rejects.toThrow(/429/);
    expect(await resting.act('steer', { message: 'Still there?' })).toMatchObject(full);
    expect(await resting.detail()).toMatchObject({ stage: 'idle', messages: [] });

    succeeded(await resting.act('finish'));
    expect((await resting.reaches('completed')).result.delivery).toBeNull();
    expect(repository.deliveredBranches()).toEqual([]);
    // A call that was on its way at the cancel would count among the next test's.
    await eventually("the busy run's call", () => requests().length === 2);
    succeeded(await busy.act('cancel'));
  });
});

describe.runIf(SUITE_LAYOUT === 'embedded')('with no server', () => {
  it('takes up a chat that Ctrl-C has paused, whose server was then killed', async () => {
    const repository = amelia.repository();
    plays(({ step, request }) => (step === 0 ? bash('echo once >> n') : never(request.signal)));
    const first = amelia.launch(['chat', 'Hello'], { cwd: repository.path });
    await eventually('the second call', () => requests().length === 2);
    const { status, stderr } = await first.end('SIGINT');
    const [, id] = /is stopped. Go on with: amelia chat --continue (\S+)/.exec(stderr);
    expect(status).toBe(130);
    await amelia.stop('SIGKILL');

    plays([say('Not again.'), say('Hi.'), say('Bye.')]);
    const second = await amelia.cli(['chat', '--continue', id], { input: '\nThanks\r\n/finish\n' });

    expect(second).toMatchObject({ status: 0, stdout: 'Hi.\n\nBye.\n\n' });
    expect(repository.git('show', `amelia/chat-${id.slice(0, 8)}:n`)).toBe('once');
    expect((await amelia.cli(['chat', '--continue', id])).stderr).toContain('nothing to resume');
  });

  it("shows a run's agents from another terminal, while its command is the server", async () => {
    plays(({ request }) => never(request.signal));
    const work = amelia.launch(['agent', 'run', '--task', 'Think'], { cwd: amelia.repository().path });
    await eventually('its call', () => requests().length === 1);
    const [, id] = /Run (\S+) has started/.exec(work.stderr);

    expect((await amelia.cli(['agents', id])).stdout).toMatch(/^main +working/m);
    expect((await work.end('SIGINT')).stderr).not.toContain('cannot be reached');
  });
});
