import { generateKeyPairSync } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readEnvironment } from '@amelia/contracts';
import { TrackerOutage, Trackers } from '@amelia/trackers';
import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { GitHubStandIn } from '../support/github/index.ts';

const SAMPLES = join(import.meta.dirname, '../../../shared/samples/github');

const github = await GitHubStandIn.start();
const ada = github.person('Ada');
const visitor = github.person('visitor', 'read');
const usualPermissions = { ...github.gate.permissions };
const connect = (variables) => new Trackers(readEnvironment(variables));

afterAll(() => github[Symbol.asyncDispose]());
beforeEach(() => {
  Object.assign(github, { away: false, brokenPath: null, beforeWrite: () => {}, afterWrite: () => {} });
  github.gate.permissions = { ...usualPermissions };
  github.webhooks.mode = 'send';
  github.limitRate(0);
});

async function scene(variables = github.environment) {
  const trackers = connect(variables);
  const tracker = trackers.get('github');
  const repository = github.repository();
  const issue = await ada.create(repository, { title: 'Fix the typo', body: null, labels: ['bug'] });
  const { link } = await tracker.find('1', repository.url);
  const order = { repository: repository.url, branch: 'amelia/1', baseBranch: 'trunk', title: 'Fix it' };
  const open = (mark = 'pull:a') => trackers.pullRequests.open({ ...order, mark, markdown: 'Done.' });
  const push = (files = { 'a.txt': 'a\n' }) => ada.push(repository, 'amelia/1', files, { onto: 'trunk' });
  return { trackers, tracker, pulls: trackers.pullRequests, repository, issue, link, open, push };
}

const heard = (tracker, { body, headers }) => tracker.interpret(tracker.receive(Buffer.from(body), headers));

describe.each([
  ['an App', github.environment],
  ['a token', github.tokenEnvironment],
])('as %s', (_, variables) => {
  it('reads an issue with no body, and every page of its comments', async () => {
    const { tracker, issue, link, repository } = await scene(variables);
    const texts = ['one', 'two', 'three', 'four', 'five'];
    for (const text of texts) await visitor.comment(issue, text);

    expect(await tracker.read(link)).toEqual({
      link: { tracker: 'github', id: `${repository.id}#1`, key: '1', url: `${repository.url}/issues/1` },
      title: 'Fix the typo',
      description: '',
      open: true,
      labels: ['bug'],
      home: { tracker: 'github', id: repository.id, url: repository.url },
    });
    expect((await tracker.comments(link)).map(({ text }) => text)).toEqual(texts);
  });

  it("knows its own comments by their marks, and not by anyone's copy", async () => {
    const { tracker, issue, link } = await scene(variables);
    const { id } = await tracker.post(link, { mark: 'status', markdown: 'Planning' });
    expect(await tracker.edit(link, id, { mark: 'status', markdown: 'Done' })).toBe(true);
    await ada.comment(issue, issue.comments[0].body);

    expect(await tracker.comments(link)).toMatchObject([{ mark: 'status', text: 'Done' }, { mark: null }]);
    ada.deleteComment(issue, Number(id));
    expect(await tracker.edit(link, id, { mark: 'status', markdown: 'Gone' })).toBe(false);
  });

  it('asks each time who may write', async () => {
    const { tracker, link } = await scene(variables);
    const leaver = github.person('leaver');
    const mayWrite = (id) => tracker.mayWrite({ name: 'Someone', ids: [id] }, link);
    leaver.account.permission = 'write';
    expect(await mayWrite(leaver.id)).toBe(true);
    leaver.account.permission = 'none';
    const others = [leaver.id, visitor.id, 'github:nobody', 'github:../..', 'jira:ada'];
    expect(await Promise.all(others.map(mayWrite))).toEqual(others.map(() => false));
  });

  it('goes on in a repository that was renamed, also by its old address', async () => {
    const { tracker, repository, link, open, push } = await scene(variables);
    const old = repository.url;
    await push();
    await ada.rename(repository, `another-owner/renamed-${repository.id}`);

    await tracker.post(link, { mark: 'plan', markdown: 'Still here' });
    expect(await tracker.find('1', old)).toMatchObject({
      link: { id: link.id },
      home: { url: repository.url },
    });
    expect(await open()).toEqual(await open());
    expect(repository.pulls).toHaveLength(1);
  });

  it('says what is wrong with an issue that cannot be read', async () => {
    const { tracker, repository, open, push } = await scene(variables);
    await push();
    await open();
    await expect(tracker.find('99', repository.url)).rejects.toThrow(/There is no issue acme\/.*#99/);
    await expect(tracker.find('2', repository.url)).rejects.toThrow(/is a pull request/);
    await expect(tracker.find('PROJ-1', repository.url)).rejects.toThrow(/Give its number/);
    await expect(tracker.find('1', null)).rejects.toThrow(/no origin/);
    await expect(tracker.find('1', `${github.url}/acme/missing`)).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
    await expect(tracker.find('1', `${github.url}/a/b/c`)).rejects.toThrow(/AMELIA_GITHUB_URL/);
  });
});

describe("an App's tokens", () => {
  it('open one repository, and no more of it than is needed', async () => {
    const before = github.gate.minted.length;
    const { trackers, tracker, link, repository } = await scene();
    await tracker.read(link);
    await trackers.github.gitToken(`${repository.url}.git`, 'read');

    const minted = github.gate.minted.slice(before);
    expect(minted.map(({ repositories }) => repositories)).toEqual(minted.map(() => [repository]));
    expect(minted.map(({ permissions }) => permissions)).toEqual([
      { metadata: 'read' },
      { metadata: 'read', issues: 'read' },
      { metadata: 'read', contents: 'read' },
    ]);
  });

  it('are replaced once they have expired, and the write is made once', async () => {
    const { tracker, issue, link } = await scene();
    await tracker.post(link, { mark: 'a', markdown: 'First' });
    github.gate.expireTokens();
    await tracker.post(link, { mark: 'b', markdown: 'Second' });
    expect(issue.comments).toHaveLength(2);
  });

  it('are not had for a repository without the App, or a permission that it lacks', async () => {
    const { trackers, tracker, link, repository } = await scene();
    github.gate.permissions.issues = 'read';
    await expect(tracker.post(link, { mark: 'a', markdown: 'Hi' })).rejects.toThrow(/lacks .* issues: write/);
    expect(await trackers.get('github').check()).toMatchObject([
      { status: 'failed', message: expect.stringMatching(/may not write issues/) },
    ]);
    repository.installed = false;
    await expect(tracker.find('1', repository.url)).rejects.toThrow(/not installed on acme/);
    expect(await trackers.github.gitToken(repository.url, 'read')).toBeNull();
  });

  it('need a whole identity and a real key', async () => {
    expect(() => connect({ AMELIA_GITHUB_APP_ID: '1' })).toThrow(/needs both/);
    expect(() => connect({}).get('github')).toThrow(/not connected to GitHub/);
    const key = github.environment.AMELIA_GITHUB_APP_PRIVATE_KEY;
    const withKey = (text) => connect({ ...github.environment, AMELIA_GITHUB_APP_PRIVATE_KEY: text });
    const otherKind = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
    for (const text of ['/keys/app.pem', key.slice(0, 200), otherKind])
      expect(() => withKey(text)).toThrow(/is no RSA private key/);
    expect(await withKey(key.replaceAll('\n', '\\n')).get('github').check()).toMatchObject([
      { status: 'ok' },
    ]);
  });
});

describe('when GitHub is in trouble', () => {
  it.each([true, 'hang up'])('takes that for an outage (%s)', async (away) => {
    const { tracker, link } = await scene();
    github.away = away;
    await expect(tracker.read(link)).rejects.toBeInstanceOf(TrackerOutage);
  });

  it('does not send a write again whose answer was lost', async () => {
    const { tracker, issue, link } = await scene();
    github.afterWrite = () => 'hang up';
    await expect(tracker.post(link, { mark: 'a', markdown: 'Once' })).rejects.toBeInstanceOf(TrackerOutage);
    expect(issue.comments).toHaveLength(1);
  });

  it.each(['primary', 'secondary'])('asks nothing more while a %s rate limit lasts', async (kind) => {
    const { tracker, link } = await scene();
    github.limitRate(1, 600, kind);
    const outage = await tracker.read(link).catch((error) => error);
    expect(outage.retryAfterMs).toBeGreaterThan(500_000);

    const asked = github.requests.length;
    await expect(tracker.read(link)).rejects.toThrow(/limits our rate/);
    expect(github.requests).toHaveLength(asked);
  });
});

describe('a pull request', () => {
  it('is opened once, also by two at a time', async () => {
    const { repository, open, push } = await scene();
    await push();
    const both = Promise.withResolvers();
    let arrived = 0;
    github.beforeWrite = () => (++arrived === 2 ? both.resolve() : both.promise);

    const [one, other] = await Promise.all([open(), open()]);
    expect(one).toEqual(other);
    expect(repository.pulls).toHaveLength(1);
  });

  it("is found after its merge, and is not taken for later work's or a stranger's", async () => {
    const { pulls, repository, open, push } = await scene();
    await push();
    const first = await open();
    await ada.merge(repository.pulls[0], { deleteBranch: true });
    await push({ 'b.txt': 'b\n' });
    const second = await open('pull:b');
    await visitor.openPull(repository, {
      head: 'x',
      base: 'trunk',
      title: 'Copy',
      body: repository.pulls[0].body,
    });

    expect(second.number).not.toBe(first.number);
    expect(await pulls.find(repository.url, 'pull:a', new Date())).toEqual(first);
    expect(await pulls.find(repository.url, 'pull:c', new Date())).toBeNull();
    expect(await pulls.state(first)).toMatchObject({ state: 'merged' });
  });

  it('has as feedback what writers have submitted and still stands, and the checks that fail', async () => {
    const { pulls, repository, open, push } = await scene();
    const commit = await push();
    const opened = await open();
    const [pull] = repository.pulls;
    const on = (body) => ({ path: 'a.txt', body });
    const comments = [on('Rename it'), on('Outdated'), on('Resolved')];
    const [first, outdated, resolved] = await ada.review(pull, { body: 'Nearly', comments });
    outdated.outdated = resolved.resolved = true;
    await ada.review(pull, { state: 'PENDING', body: 'A draft', comments: [on('Of the draft')] });
    await ada.review(pull, { state: 'APPROVED', body: 'LGTM, thanks!', comments: [on('One nit')] });
    await visitor.reply(pull, first, 'Add a miner');
    await visitor.comment(pull, 'Add another');
    await github.person('helper[bot]').comment(pull, 'Coverage fell');
    await pulls.answer(opened, null, { mark: 'own', markdown: 'My own words' });
    await ada.check(pull, { name: 'flaky' });
    await ada.check(pull, { name: 'flaky', conclusion: 'success' });
    await ada.check(pull, { name: 'build', conclusion: 'success' });
    await ada.check(pull, { name: 'lint', annotations: [{ path: 'a.txt', line: 1, message: 'Too short' }] });

    expect(await pulls.feedback(opened, commit)).toMatchObject([
      { kind: 'review', text: 'Nearly', author: 'Ada' },
      { kind: 'review_comment', text: 'Rename it', path: 'a.txt', line: 1 },
      { kind: 'review_comment', text: 'One nit' },
      { kind: 'check', text: 'The check lint failed.\n\na.txt:1: Too short' },
    ]);
  });

  it("gets one answer for each mark, in the point's thread", async () => {
    const { pulls, repository, open, push } = await scene();
    const commit = await push();
    const opened = await open();
    const [pull] = repository.pulls;
    const [first] = await ada.review(pull, { comments: [{ path: 'a.txt', body: 'Why?' }] });
    await ada.reply(pull, first, 'And how?');
    const [, point] = await pulls.feedback(opened, commit);
    expect(point.context).toContain('Ada: Why?');

    for (let time = 0; time < 2; time++) await pulls.answer(opened, point, { mark: 'r', markdown: 'So.' });
    expect(pull.reviewComments.slice(2)).toMatchObject([{ inReplyTo: first.id, author: github.gate.bot }]);
  });
});

describe('webhooks', () => {
  const tracker = connect(github.environment).get('github');

  it("are checked as GitHub's documentation does it", () => {
    const secret = "It's a Secret to Everybody";
    const receiver = connect({ ...github.environment, AMELIA_GITHUB_WEBHOOK_SECRET: secret }).get('github');
    const signature = 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17';
    const receiving = (body, given) => () =>
      receiver.receive(Buffer.from(body), {
        ...github.webhooks.sign('', 'ping').headers,
        'x-hub-signature-256': given,
      });

    expect(receiving('Hello, World!', signature)).toThrow(/no JSON/);
    expect(receiving('Hello, World! ', signature)).toThrow(/signature/);
    for (const wrong of [undefined, '', 'sha256=é', [signature]]) {
      expect(receiving('Hello, World!', wrong)).toThrow(/signature/);
    }
  });

  it.each([
    ['null', 'issues'],
    ['{"action":"labeled"}', 'issues'],
    ['{"action":"created"}', 'sponsorship'],
  ])('are ignored with a reason when they are %s on %s', async (body, event) => {
    expect(await heard(tracker, github.webhooks.sign(body, event))).toMatchObject([{ type: 'ignored' }]);
  });

  it.each([
    ['an App', github.environment],
    ['a token', github.tokenEnvironment],
  ])('that never arrived are found again by %s', async (_, variables) => {
    const { tracker, repository, issue, open, push } = await scene(variables);
    await push();
    await open();
    github.advanceClock(5);
    const { created: since } = await ada.comment(issue, 'This one arrives');
    github.advanceClock(5);
    github.webhooks.mode = 'drop';
    await ada.label(issue, 'amelia');
    await ada.comment(issue, '/amelia approve');
    await ada.check(repository.pulls[0], { name: 'lint' });

    const missed = await Array.fromAsync(tracker.missed(new Date(+since + 5_000), [repository.url]));
    expect((await Promise.all(missed.map((one) => tracker.interpret(one)))).flat()).toMatchObject([
      { type: 'labelled', labels: ['amelia'], sender: { ids: [ada.id] } },
      { type: 'commented', comment: { text: '/amelia approve' } },
      { type: 'pull_request_changed', number: 2 },
    ]);
  });

  it.each([
    ['an App', github.environment, /hook\/deliveries\/\d+$/],
    ['a token', github.tokenEnvironment, /issues\/1$/],
  ])('are found by %s past one that cannot be read, which is not given up', async (_, variables, detail) => {
    const { tracker, repository, issue } = await scene(variables);
    const other = await ada.create(repository, { title: 'Another' });
    github.advanceClock(10);
    github.webhooks.mode = 'drop';
    const { created: since } = await ada.comment(issue, 'first');
    await ada.comment(other, 'second');
    const found = [];
    const sweep = async () => {
      found.length = 0;
      for await (const { payload } of tracker.missed(since, [repository.url]))
        found.push(payload.comment.body);
    };
    github.requests.length = 0;
    await sweep();
    expect(found).toEqual(['first', 'second']);

    github.brokenPath = github.requests.find((request) => detail.test(request)).replace('GET ', '');
    await expect(sweep()).rejects.toBeInstanceOf(TrackerOutage);
    expect(found).toEqual(['second']);
    github.brokenPath = null;
    await sweep();
    expect(found).toEqual(tracker.sweepsByPlace ? ['first', 'second'] : ['first']);
  });

  describe.skipIf(!existsSync(SAMPLES))('as recorded in ../shared/samples, if that is there', () => {
    const onIssue = { issue: { tracker: 'github', key: '1' }, home: { tracker: 'github' } };
    const changed = (number) => ({ type: 'pull_request_changed', number });
    const MEANINGS = {
      'check_run.completed.json': changed(2),
      'installation.created.json': { type: 'ignored' },
      'issue_comment.created.on-issue.json': { type: 'commented', ...onIssue, comment: { mark: null } },
      'issue_comment.created.on-pr.json': changed(3),
      'issues.closed.json': { type: 'closed', ...onIssue },
      'issues.edited.json': { type: 'edited', ...onIssue },
      'issues.labeled.json': { type: 'labelled', ...onIssue, labels: ['bug'] },
      'issues.opened.json': { type: 'labelled', ...onIssue, labels: ['bug'] },
      'issues.opened.null-body.json': { type: 'labelled', ...onIssue, labels: ['bug'] },
      'ping.json': { type: 'ignored', why: 'Amelia does nothing on ping.' },
      'pull_request.closed.json': changed(2),
      'pull_request_review.submitted.json': changed(2),
      'pull_request_review_comment.created.json': changed(2),
      'workflow_run.completed.json': { type: 'ignored', why: 'The check did not fail.' },
    };

    it('are all understood', async () => {
      const meanings = {};
      for (const name of readdirSync(SAMPLES)) {
        const webhook = github.webhooks.sign(readFileSync(join(SAMPLES, name), 'utf8'), name.split('.')[0]);
        [meanings[name]] = await heard(tracker, webhook);
      }
      expect(Object.keys(meanings).sort()).toEqual(Object.keys(MEANINGS).sort());
      expect(meanings).toMatchObject(MEANINGS);
    });
  });
});
