import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bash, requestChanges, say, workflowScript, writeFile } from '@amelia/scripted-model';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { succeeded, Workflow } from '../support/api.ts';
import { GitServer } from '../support/git-server.ts';
import { Installation } from '../support/installation.ts';
import { selfSigned } from '../support/self-signed.ts';
import { GIVEN_PLAN, planOf, plans } from '../support/suite.ts';

const folder = mkdtempSync(join(tmpdir(), 'amelia-git-'));
const git = new GitServer(folder);
let amelia, listening;
let made = 0;

beforeAll(async () => {
  const tls = await selfSigned();
  writeFileSync(join(folder, 'ca.crt'), tls.cert);
  listening = await git.listen(tls);
  const wrong = listening.url.replace('//', '//amelia-bot:an-expired-password@');
  const env = {
    SSL_CERT_FILE: join(folder, 'ca.crt'),
    AMELIA_GIT_CREDENTIALS: `${git.credentialsAt(listening.url)}/team ${wrong}/expired`,
  };
  amelia = await Installation.start({ env });
  await amelia.profile({ activate: true, test_command: 'true' });
});
beforeEach(() => {
  git.intercept = () => {};
  amelia.model.script = workflowScript({});
});
afterAll(async () => {
  await amelia.remove();
  await listening[Symbol.asyncDispose]();
  rmSync(folder, { recursive: true });
});

/** A repository on the git server, and somebody's clone of it. */
function project() {
  const clone = amelia.repository();
  const name = `team/project-${++made}`;
  const hosted = git.host(name, clone);
  const push = (...args) => clone.git('push', hosted.path, ...args);
  return { clone, hosted, push, url: `${listening.url}/${name}`, base: clone.git('rev-parse', 'HEAD') };
}

const create = (request) => amelia.api.post('/workflows', { issue_id: 'A', task_title: 'Do it', ...request });
const started = async (request) => new Workflow(amelia.api, succeeded(await create(request)).id);
const planned = (request) => started({ ...GIVEN_PLAN, ...request });
const refusal = (status, error) => ({ status, body: { error: expect.stringMatching(error) } });
const isUpload = ({ method, service }) => method === 'POST' && service === 'push';

async function run(args, options) {
  const { status, stdout, stderr } = await amelia.cli(args, options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

it('takes a repository to a pushed branch, from a folder that is no checkout', async () => {
  const { clone, hosted, push, url } = project();
  const release = clone.commit({ 'release.txt': '1.0\n' });
  push('HEAD:refs/heads/release/1');
  amelia.model.script = workflowScript({ architect: plans('First', 'Second') });

  const start = [
    'start',
    'WEB-1',
    '--title',
    'Do it',
    '--repository',
    `${url}/`,
    '--base-branch',
    'release/1',
  ];
  const workflow = new Workflow(amelia.api, JSON.parse(await run([...start, '--json'])).id);
  await workflow.reaches('blocked');
  clone.commit({ 'later.txt': 'The base branch moves on.\n' });
  push('HEAD:refs/heads/release/1');
  await run(['approve']);

  expect(await run(['logs', 'WEB-1', '--follow'])).toMatch(/on branch amelia\/WEB-1, tested and reviewed\n$/);
  expect(await run(['status'])).toMatch(/Repository +http.*project-1\n[^]*git merge origin\/amelia\/WEB-1/);
  expect(hosted.git('log', '--format=%s', `${release}..amelia/WEB-1`)).toBe('Second\nFirst');
  expect(hosted.files('amelia/WEB-1')).toEqual(['README.md', 'release.txt', 'task-1.txt', 'task-2.txt']);
  expect(await workflow.detail()).toMatchObject({
    repository: url,
    worktree_path: null,
    worktree_name: 'team/project-1',
    base: { commit: release, branch: 'release/1' },
  });

  // As on an api that shares no files with the workers.
  rmSync(join(amelia.dataDirectory, 'bases'), { recursive: true });
  expect(await run(['diff', workflow.id])).toContain('+Task 2, round 1');
});

it('works on many issues of a repository at once, but on each only once', async () => {
  const { hosted, url } = project();
  const both = await Promise.all(['B-1', 'B-2'].map((issue_id) => started({ issue_id, repository: url })));
  const rivals = await Promise.all([1, 2].map(() => create({ issue_id: 'B-1', repository: `${url}.git` })));
  expect(rivals).toMatchObject(Array(2).fill(refusal(409, /B-1 already has an active workflow/)));
  await Promise.all(both.map((workflow) => workflow.reaches('blocked')));

  expect(await amelia.cli(['approve'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/could mean 2 workflows.*B-\d.*B-\d/),
  });
  await Promise.all([run(['approve', 'b-1']), both[1].approvePlan()]);
  await Promise.all(both.map((workflow) => workflow.reaches('completed')));
  expect(hosted.deliveredBranches()).toEqual(['amelia/B-1', 'amelia/B-2']);
});

it('takes the base of a queued workflow when it starts', async () => {
  const { clone, push, url } = project();
  const workflow = await started({ repository: url, start: false });
  const commit = clone.commit({ 'later.txt': '' });
  push('trunk');

  const batch = await amelia.api.post('/workflows/start-batch', { repository: `${url}.git` });

  expect(batch.body).toEqual({ started: [workflow.id], errors: {} });
  expect((await workflow.detail()).base).toEqual({ commit, branch: 'trunk' });
  succeeded(await workflow.act('cancel'));
});

describe('delivery', () => {
  it("makes one branch through an outage, a rival for its name and a lost reply, and moves nobody's", async () => {
    const { clone, hosted, push, url, base } = project();
    const theirs = clone.commit({ 'theirs.txt': '' });
    push('HEAD:refs/heads/amelia/A');
    const workflow = await planned({ repository: url });
    await workflow.reaches('blocked');
    const mishaps = [
      (request, response) => request.service === 'push' && response.writeHead(503).end(),
      (request) => isUpload(request) && [hosted.git('branch', 'amelia/A-2', base)],
      (request, response) => {
        if (!isUpload(request)) return false;
        return (response.end = () => {
          // Before the worker tries again, somebody has already built on its branch.
          const tree = 'amelia/A-3^{tree}';
          hosted.git(
            'branch',
            '-f',
            'amelia/A-3',
            hosted.git('commit-tree', '-m', 'More', '-p', 'amelia/A-3', tree),
          );
          response.destroy();
        });
      },
    ];
    git.intercept = (request, response) => {
      if (mishaps[0]?.(request, response)) mishaps.shift();
      return response.writableEnded;
    };
    await workflow.approvePlan();

    const { result } = await workflow.reaches('completed');

    expect(mishaps).toEqual([]);
    expect(result.branch).toBe('amelia/A-3');
    expect(hosted.deliveredBranches()).toEqual(['amelia/A', 'amelia/A-2', 'amelia/A-3']);
    expect(hosted.git('rev-parse', 'amelia/A', 'amelia/A-2', 'amelia/A-3^').split('\n')).toEqual([
      theirs,
      base,
      result.commit,
    ]);
  });

  it('gives the reason of a refused push, and is resumed even after the base was force-pushed away', async () => {
    const { clone, hosted, push, url, base } = project();
    git.hook(hosted, 'pre-receive', `echo "amelia/* is protected from ${git.password}"; exit 1`);
    const workflow = await planned({ issue_id: 'C', repository: url });
    await workflow.approvePlan();
    expect((await workflow.reaches('failed')).failure_reason).toMatch(
      /refused the push \(amelia\/\* is protected from \*\*\*; amelia\/C: pre-receive hook declined\).*resume/,
    );
    const calls = amelia.model.calls.length;

    git.hook(hosted, 'pre-receive', 'exit 0');
    clone.git('commit', '--amend', '--message', 'Rewritten');
    push('--force', 'trunk');
    hosted.git('gc', '--prune=now');
    expect(() => hosted.git('cat-file', '-e', base)).toThrow();
    await run(['resume']);

    await workflow.reaches('completed');
    expect(hosted.git('rev-parse', 'amelia/C^')).toBe(base);
    expect(amelia.model.calls).toHaveLength(calls);
  });

  it('pushes the work so far of a failed workflow', async () => {
    const { hosted, url } = project();
    amelia.model.script = workflowScript({ reviewer: [requestChanges('No', [{ message: 'Not yet' }])] });
    const profile = await amelia.profile({ max_review_rounds: 1 });
    const workflow = await planned({ issue_id: 'D', repository: url, profile });
    await workflow.approvePlan();
    await workflow.reaches('failed');

    expect(await run(['take', 'D'])).toMatch(/on branch amelia\/D-unfinished/);
    expect(hosted.git('log', '-1', '--format=%s', 'amelia/D-unfinished')).toBe('Unreviewed: Write a note');
  });
});

describe('a change to a protected path', () => {
  const CI = '.github/workflows/ci.yml';

  async function held(issue_id, developer, ...tasks) {
    const { hosted, url, base } = project();
    amelia.model.script = workflowScript({ developer });
    const workflow = await planned({ issue_id, repository: url, plan: planOf(...tasks) });
    await workflow.approvePlan();
    const { protected_change } = await workflow.reaches('awaiting_second_approval');
    expect(protected_change.paths).toEqual([CI]);
    expect(hosted.deliveredBranches()).toEqual([]);
    return { hosted, base, workflow, tree: protected_change.tree };
  }

  it('is pushed only once a person has allowed that very change', async () => {
    const { hosted, base, workflow, tree } = await held(
      'CI-1',
      [writeFile(CI, 'on: push\n'), say('Done')],
      'Add CI',
    );

    expect(await run(['status', 'CI-1'])).toMatch(
      new RegExp(`protected paths\n  ${CI}\n[^]*amelia allow .* --tree ${tree}`),
    );
    const refused = [
      ['approve'],
      ['allow', { tree: base }],
      ['allow', {}],
      ['reject', { feedback: 'No', tree, plan_version: 1 }],
    ];
    const answers = await Promise.all(refused.map((request) => workflow.act(...request)));
    expect(answers.map(({ status }) => status)).toEqual([422, 422, 400, 400]);
    await run(['allow', 'CI-1']);

    expect(await run(['logs', 'CI-1', '--follow'])).toMatch(
      /needs a second approval: .github[^]*tester allowed[^]*on branch/,
    );
    expect(hosted.git('rev-parse', 'amelia/CI-1^{tree}')).toBe(tree);
  });

  it('is in no commit that is pushed, once it is rejected', async () => {
    const developer = ({ task, prompt }) => [
      prompt.includes('Leave CI alone') ? bash('rm -r .github') : writeFile(task === 1 ? CI : 'b.txt', 'x'),
      say('Done'),
    ];
    const { hosted, base, workflow, tree } = await held('CI-2', developer, 'First', 'Second');

    expect(await run(['reject', 'Leave CI alone', 'CI-2', '--tree', tree])).toMatch(/The work goes on/);

    await workflow.reaches('completed');
    expect(hosted.git('log', '--format=', '--name-only', `${base}..amelia/CI-2`)).toBe('b.txt');
  });
});

describe('a request', () => {
  beforeAll(() => {
    git.host('team/empty');
    git.host('team/full', amelia.repository());
  });

  it.each([
    ['/team/none', {}, /no git repository that the server can see.*Check the address/],
    ['/team/empty', {}, /is empty. Push a first commit/],
    ['/team/full', { base_branch: 'main' }, /has no branch "main".*such as: trunk/],
    ['/expired/project', {}, /refused access \(HTTP 401\).*AMELIA_GIT_CREDENTIALS/],
    ['/team/full', { base_branch: '--upload-pack=x' }, /^base_branch: give the name of a branch/],
    ['/team/full', { worktree_path: '/' }, /not both/],
  ])('for %s with %j is refused', async (path, request, error) => {
    expect(await create({ repository: listening.url + path, ...request })).toMatchObject(refusal(400, error));
  });

  it('follows no redirect, but finds the address that ends in .git', async () => {
    const { url } = project();
    const elsewhere = new GitServer(folder);
    await using other = await elsewhere.listen();
    git.intercept = ({ path }, response) =>
      !/\d\.git\//.test(path) &&
      response.writeHead(301, { location: `${other.url}${path}?service=git-upload-pack` }).end()
        .writableEnded;

    const workflow = await started({ repository: url, start: false });

    expect((await workflow.detail()).repository).toBe(`${url}.git`);
    expect(await create({ repository: `${listening.url}/team/moved` })).toMatchObject(
      refusal(400, /redirects/),
    );
    expect(elsewhere.requests).toEqual([]);
  });

  it('trusts no certificate that the server was not given', async () => {
    await using stranger = await git.listen(await selfSigned());
    expect(await create({ repository: `${stranger.url}/team/full` })).toMatchObject(
      refusal(400, /not trusted.*GIT_SSL_CAINFO/),
    );
  });

  it('says when the git server is away', async () => {
    git.intercept = (_, response) => response.destroy().destroyed;
    expect(await create({ repository: project().url })).toMatchObject(refusal(503, /cannot be reached/));
  });

  it('is refused for a profile that needs a worktree or a cluster', async () => {
    const using = async (settings) =>
      create({ repository: project().url, profile: await amelia.profile(settings) });
    expect(await using({ deliver: 'worktree' })).toMatchObject(refusal(400, /--deliver branch/));
    expect(await using({ sandbox: 'kubernetes' })).toMatchObject(refusal(400, /Helm chart.*--sandbox local/));
  });

  it('is not repeated by the CLI when it has a password in it', async () => {
    const { status, stderr } = await amelia.cli([
      'start',
      'A',
      '--repository',
      git.credentialsAt(listening.url),
    ]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/leave credentials out/)]);
    expect(stderr).not.toContain(git.password);
  });
});

it("leaves the git server's password in no file, log or model request", () => {
  const secrets = new RegExp(`${git.password}|${btoa(`${git.user}:${git.password}`)}`);
  const files = readdirSync(amelia.dataDirectory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const output = amelia.processes.map(({ program }) => program.stdout + program.stderr);

  expect(files.length).toBeGreaterThan(0);
  expect(files.filter((file) => secrets.test(readFileSync(file, 'latin1')))).toEqual([]);
  expect(JSON.stringify([output, amelia.model.calls])).not.toMatch(secrets);
});
