import { join } from 'node:path';
import { approve, say, workflowScript, writeFile } from '@amelia/scripted-model';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { succeeded, Workflow } from '../support/api.ts';
import { eventually } from '../support/eventually.ts';
import { GitHubStandIn } from '../support/github/index.ts';
import { Repository } from '../support/repository.ts';
import { GIVEN_PLAN, plans, sharedInstallation } from '../support/suite.ts';

const github = await GitHubStandIn.start();
const ada = github.person('ada');
const usualPermissions = { ...github.gate.permissions };
let amelia, profile;

sharedInstallation((one) => (amelia = one), { env: github.environment });
beforeEach(async () => {
  Object.assign(github, { away: false, beforeWrite: () => {}, afterWrite: () => {} });
  github.gate.permissions = { ...usualPermissions };
  profile ??= await amelia.profile({
    tracker: 'github',
    deliver: 'pull-request',
    test_command: 'true',
    activate: true,
  });
});
afterAll(() => github[Symbol.asyncDispose]());

const create = (request) => amelia.api.post('/workflows', { issue_id: '1', ...request });
const refusal = (status, error) => ({ status, body: { error: expect.stringMatching(error) } });
const subjects = ({ hosted }, range) => hosted.git('log', '--reverse', '--format=%s', range).split('\n');
const workers = () => amelia.processes.filter(({ args }) => args.includes('dev') || args.includes('worker'));
const writes = (files) => [...Object.entries(files).map((file) => writeFile(...file)), say('Done.')];

async function planned(request = {}) {
  const repository = github.repository();
  await ada.create(repository, { title: 'Leave a note' });
  const workflow = new Workflow(
    amelia.api,
    succeeded(await create({ repository: repository.url, ...request })).id,
  );
  await workflow.reaches('blocked');
  return { repository, workflow };
}

function cloneOf({ hosted, url }) {
  const path = join(amelia.folder, `clone-${url.split('-').at(-1)}`);
  hosted.git('clone', hosted.path, path);
  const clone = new Repository(path);
  clone.git('remote', 'set-url', 'origin', `${url}.git`);
  return clone;
}

/** Holds the next write of this kind, until `release` lets it go on. */
function hold(moment, kind) {
  const [arrival, released] = [Promise.withResolvers(), Promise.withResolvers()];
  github[moment] = (write) => {
    if (write.kind !== kind) return;
    github[moment] = () => {};
    arrival.resolve();
    return released.promise;
  };
  return { arrived: arrival.promise, release: released.resolve };
}

it("takes an issue of the worktree's origin to a pull request, with a commit for each task", async () => {
  const repository = github.repository();
  const issue = await ada.create(repository, { title: 'Greet   people', body: 'Say hello.' });
  for (const text of ['In English.', 'And in French.', 'And in Welsh.']) await ada.comment(issue, text);
  const [clone, base] = [cloneOf(repository), repository.tipOf('trunk')];
  amelia.model.script = workflowScript({
    architect: plans('First', 'Second'),
    developer: ({ task }) => [writeFile(`${task}.txt`, 'Hello\n'), say('This fixes #99, @ann.')],
    reviewer: [approve()],
  });

  const started = await amelia.cli(['start', '1', '--json'], { cwd: clone.path });
  expect(started).toMatchObject({ status: 0, stderr: '' });
  const workflow = new Workflow(amelia.api, JSON.parse(started.stdout).id);
  await workflow.reaches('blocked');
  expect(JSON.stringify(amelia.model.calls[0])).toMatch(/Greet people.*Say hello.*Comment by ada.*Welsh/);
  github.gate.expireTokens();
  await workflow.approvePlan();

  expect(await workflow.reaches('completed')).toMatchObject({
    issue: { tracker: 'github', key: '1', url: `${repository.url}/issues/1` },
    pull_request_url: `${repository.url}/pull/2`,
    result: { branch: 'amelia/1', commit: repository.tipOf('amelia/1') },
  });
  expect(repository.pulls).toMatchObject([
    { title: 'Greet people', head: 'amelia/1', base: 'trunk', author: github.gate.bot },
  ]);
  expect(repository.pulls[0].body).toMatch(
    /Closes #1\..*Task 2: Second.*`true` passed.*## Review.*Plan 1 was approved by.*Cost: \$\d/s,
  );
  expect(subjects(repository, 'trunk..amelia/1')).toEqual(['First', 'Second']);
  expect(repository.hosted.git('log', '--format=%B', 'amelia/1')).not.toMatch(/fixes #99|@ann/);
  expect(repository.tipOf('trunk')).toBe(base);
  expect(clone.deliveredBranches()).toEqual([]);
  const kept = JSON.stringify([await workflow.record(), await workflow.events(), amelia.model.calls]);
  expect(kept).not.toContain('ghs_');
});

it('refuses what could not end in a pull request, before any model is paid', async () => {
  const repository = github.repository();
  await ada.create(repository, { title: 'Leave a note' });
  const clone = cloneOf(repository);
  const hosted = { repository: repository.url };

  expect(await create({ ...hosted, issue_id: '7' })).toMatchObject(refusal(404, /no issue acme\/.*#7/));
  expect(await create({ worktree_path: amelia.repository().path })).toMatchObject(refusal(400, /no origin/));
  github.away = 'api';
  expect(await create({ worktree_path: clone.path })).toMatchObject(
    refusal(503, /cannot be reached.*--title/),
  );
  github.away = false;
  clone.commit({ 'private.txt': 'Not yet.\n' });
  expect(await create({ worktree_path: clone.path })).toMatchObject(refusal(400, /would publish it/));
  repository.installed = false;
  expect(await create(hosted)).toMatchObject(refusal(400, /refused access.*App installed there/));
  expect(amelia.model.calls).toEqual([]);
});

it('opens one pull request through kill -9 before and after the push and its creation', async () => {
  const { repository, workflow } = await planned();
  const moments = ['push', 'pull'].flatMap((kind) =>
    ['beforeWrite', 'afterWrite'].map((moment) => [moment, kind]),
  );
  let goOn = () => workflow.approvePlan();
  for (const [moment, kind] of moments) {
    const { arrived, release } = hold(moment, kind);
    await goOn();
    await arrived;
    await amelia.stop('SIGKILL', workers());
    release('hang up');
    goOn = () => amelia.start(workers());
  }
  // Not even a branch that has been rewritten meanwhile makes for a second one.
  const theirs = await ada.push(repository, 'amelia/1', { 'task-1.txt': 'Rewritten\n' }, { onto: 'trunk' });
  await goOn();

  expect(await workflow.reaches('completed')).toMatchObject({ pull_request: { number: 2 } });
  const made = github.writes.filter(
    (write) => write.repository === repository && /push|pull/.test(write.kind),
  );
  expect(made.map(({ kind }) => kind)).toEqual(['push', 'pull']);
  expect(repository.hosted.deliveredBranches()).toEqual(['amelia/1']);
  expect(repository.tipOf('amelia/1')).toBe(theirs);
});

it("waits out an outage, a rate limit and a rename, and leaves someone's branch of the same name alone", async () => {
  const { repository, workflow } = await planned();
  const theirs = await ada.push(repository, 'amelia/1', { 'theirs.txt': 'Mine\n' }, { onto: 'trunk' });
  github.away = true;
  await workflow.approvePlan();
  await eventually('the delay', async () =>
    (await workflow.events()).some((one) => one.event_type === 'delivery_delayed'),
  );
  await ada.rename(repository, 'acme/renamed');
  github.afterWrite = ({ kind }) => void (kind === 'push' && github.limitRate(1));
  github.away = false;

  expect(await workflow.reaches('completed')).toMatchObject({ pull_request_url: `${repository.url}/pull/2` });
  expect(repository.pulls).toMatchObject([{ head: 'amelia/1-2' }]);
  expect(repository.tipOf('amelia/1')).toBe(theirs);
});

it('pushes a CI workflow only once it is allowed, and keeps the work while GitHub refuses it', async () => {
  amelia.model.script = workflowScript({ developer: writes({ '.github/workflows/ci.yml': 'on: push\n' }) });
  const { repository, workflow } = await planned(GIVEN_PLAN);
  await workflow.approvePlan();
  const { protected_change } = await workflow.reaches('awaiting_second_approval');
  expect(repository.hosted.deliveredBranches()).toEqual([]);

  delete github.gate.permissions.workflows;
  succeeded(await workflow.act('allow', { tree: protected_change.tree }));
  expect((await workflow.reaches('failed')).failure_reason).toMatch(/without workflows permission/);
  github.gate.permissions.workflows = 'write';
  succeeded(await workflow.act('resume'));
  await workflow.reaches('completed');
  expect(repository.pulls).toMatchObject([
    { body: expect.stringContaining('protected paths was allowed by') },
  ]);
});

it('adds a round once through kill -9 after its push, and none to a pull request that was merged', async () => {
  const { repository, workflow } = await planned();
  await workflow.approvePlan();
  await workflow.reaches('completed');
  const [pull] = repository.pulls;
  const review = async (body) => {
    github.webhooks.url = `${amelia.urlsOf('api')[0]}/api/webhooks/github`;
    await ada.comment(pull, body);
    github.webhooks.url = null;
    const look = async () =>
      succeeded(await amelia.api.get(`/workflows/active?repository=${repository.url}`));
    return new Workflow(amelia.api, await eventually('a round', async () => (await look()).workflows[0]?.id));
  };

  amelia.model.script = workflowScript({ developer: writes({ 'fix.txt': 'Fixed\n' }) });
  const { arrived, release } = hold('afterWrite', 'push');
  const first = await review('Fix it.');
  await arrived;
  await amelia.stop('SIGKILL', workers());
  release('hang up');
  const pushed = repository.tipOf('amelia/1');
  const theirs = await ada.push(repository, 'amelia/1', { 'theirs.txt': 'Mine\n' });
  await amelia.start(workers());
  expect(await first.reaches('completed')).toMatchObject({ result: { commit: pushed } });

  const merging = () => (pull.merged ? approve() : ada.merge(pull).then(() => approve()));
  amelia.model.script = workflowScript({ developer: writes({ 'late.txt': 'Late\n' }), reviewer: merging });
  const second = await review('And this.');
  expect((await second.reaches('failed')).failure_reason).toMatch(/was merged meanwhile.*amelia take/);
  expect(repository.tipOf('amelia/1')).toBe(theirs);
  expect(repository.pulls).toHaveLength(1);
  expect(await second.act('resume')).toMatchObject(refusal(422, /pull request is merged.*amelia take/));
  succeeded(await second.act('take'));
  await eventually('the work on a branch', async () => (await second.detail()).result?.branch);
});

it('lets nothing start or go on for an issue that is closed, or has an open pull request', async () => {
  const { repository, workflow: failed } = await planned(GIVEN_PLAN);
  const hosted = { repository: repository.url };
  const another = async (request) =>
    new Workflow(amelia.api, succeeded(await create({ ...GIVEN_PLAN, ...request })).id);
  github.gate.permissions.pull_requests = 'read';
  github.gate.expireTokens();
  await failed.approvePlan();
  expect((await failed.reaches('failed')).failure_reason).toMatch(/lacks the permission pull_requests/);
  github.gate.permissions.pull_requests = 'write';
  const queued = await another({ ...hosted, start: false, plan: null });
  const everyWay = () =>
    Promise.all([create(hosted), queued.act('start'), failed.act('resume'), failed.act('take')]);

  // Two places can work on one issue at once, so the later one is stopped before it pushes.
  const [winner, late] = [await another(hosted), await another({ worktree_path: cloneOf(repository).path })];
  await winner.approvePlan();
  await winner.reaches('completed');
  await late.approvePlan();
  expect((await late.reaches('failed')).failure_reason).toMatch(/open pull request.*nothing was pushed/);
  expect(await everyWay()).toMatchObject(Array(4).fill(refusal(409, /open pull request.*pull\/2.*close it/)));
  expect(repository.pulls).toHaveLength(1);

  const [issue] = repository.issues;
  await Promise.all([ada.close(repository.pulls[0]), ada.close(issue)]);
  expect(await everyWay()).toMatchObject(Array(4).fill(refusal(422, /issue is closed. Reopen it/)));

  issue.state = 'open';
  github.away = 'api';
  expect(await failed.act('resume')).toMatchObject(refusal(503, /Try again later/));
  github.away = false;
  succeeded(await failed.act('resume'));
  await failed.reaches('completed');
  expect(repository.pulls.map(({ state }) => state)).toEqual(['closed', 'open']);
});

it('opens none for work that changes no file', async () => {
  amelia.model.script = workflowScript({ developer: [say('It is as it should be.')] });
  const { repository, workflow } = await planned(GIVEN_PLAN);
  await workflow.approvePlan();
  expect(await workflow.reaches('completed')).toMatchObject({ pull_request: null, result: { empty: true } });
  expect([repository.pulls, repository.hosted.deliveredBranches()]).toEqual([[], []]);
});

it('has the doctor say what the App lacks', async () => {
  github.gate.permissions.pull_requests = 'read';
  expect(succeeded(await amelia.api.post('/doctor')).findings).toContainEqual(
    expect.objectContaining({
      check: 'github',
      status: 'failed',
      message: expect.stringMatching(/pull_requests/),
    }),
  );
});
