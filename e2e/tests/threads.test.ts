import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  askHuman,
  say,
  submitEvaluation,
  submitPlan,
  workflowScript,
  writeFile,
} from '@amelia/scripted-model';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { AlertReceiver } from '../support/alert-receiver.ts';
import { succeeded, Workflow } from '../support/api.ts';
import { eventually } from '../support/eventually.ts';
import { GitHubStandIn } from '../support/github/index.ts';
import { Installation } from '../support/installation.ts';
import { JiraStandIn } from '../support/jira/index.ts';
import { scrape } from '../support/scrape.ts';
import { planOf, plans } from '../support/suite.ts';

const [github, jira, slack] = await Promise.all([
  GitHubStandIn.start(),
  JiraStandIn.start(),
  AlertReceiver.start(),
]);
const repository = github.repository();
const [ada, joe] = [github.person('ada'), jira.person('joe')];
const profiles = {};
let amelia;

beforeAll(async () => {
  const env = { ...github.environment, ...jira.environment, AMELIA_OUTGOING_WEBHOOK_URL: slack.url };
  amelia = await Installation.start({ env });
  succeeded(await amelia.api.request('PATCH', '/settings', { max_concurrent: 20 }));
  for (const tracker of ['github', 'jira'])
    profiles[tracker] = await amelia.profile({ tracker, deliver: 'pull-request', activate: true });
  const jira_transitions = { started: 'In Progress', pull_request: 'In Review', merged: 'Done' };
  const rules = { url: repository.url, jira_projects: ['PROJ'], jira_transitions };
  succeeded(await amelia.api.post('/repositories', rules));
  for (const [name, { webhooks }] of Object.entries({ github, jira }))
    webhooks.url = `${amelia.urlsOf('api')[0]}/api/webhooks/${name}`;
});
beforeEach(() => {
  for (const tracker of [github, jira])
    Object.assign(tracker, { away: false, beforeWrite() {}, afterWrite() {} });
  slack.answer = () => 200;
  amelia.model.script = workflowScript({});
});
afterAll(async () => {
  await amelia.remove();
  await Promise.all([github, jira, slack].map((standIn) => standIn[Symbol.asyncDispose]()));
});

/** A queued workflow on a new issue, and what Amelia has written there. */
async function queued(tracker, title = 'Greet people', plan = null) {
  const issue = await (tracker === 'github'
    ? ada.create(repository, { title })
    : joe.create({ summary: title }));
  const request = {
    issue_id: issue.key ?? String(issue.number),
    repository: repository.url,
    start: false,
    plan,
  };
  const { id } = succeeded(await amelia.api.post('/workflows', { ...request, profile: profiles[tracker] }));
  const workflow = new Workflow(amelia.api, id);
  const comments = () => (tracker === 'github' ? github : jira).commentsByAmelia(issue);
  const texts = () => comments().map(({ text, body }) => text ?? body.replace(/^<!--.*-->\s*/, ''));
  return {
    issue,
    workflow,
    comments,
    texts,
    start: async () => succeeded(await workflow.act('start')),
    shows: (words) =>
      eventually(`"${words}" in the thread`, () => texts().find((text) => text.includes(words))),
    /** The first words of each comment, without their markup. */
    headings: () => texts().map((text) => /^[#* ]*(Status|.*)/.exec(text)[1]),
  };
}

async function started(...args) {
  const thread = await queued(...args);
  await thread.start();
  return thread;
}

function alerts(workflow, count) {
  return eventually(
    `${count} alerts`,
    () => slack.about(workflow.id).length >= count && slack.about(workflow.id),
  );
}

const eventsOf = (sent) => sent.map((alert) => alert.amelia.event);
const pullOf = async (workflow) => {
  const { pull_request } = await workflow.reaches('completed');
  return repository.pulls.find(({ number }) => number === pull_request.number);
};

it('keeps a GitHub thread and the outgoing webhook informed, from a question to answers in the review', async () => {
  const statusIsBack = Promise.withResolvers();
  amelia.model.script = workflowScript({
    architect: [askHuman('Should @ada be greeted too?'), ...plans('Greet')],
    developer: () =>
      statusIsBack.promise.then(() => [writeFile('.github/workflows/ci.yml', 'on: push\n'), say('Done.')]),
  });
  const { issue, workflow, shows, headings, comments } = await started('github', 'Greet <!channel>');

  expect(await shows('Question 1')).toMatch(/Should @\u2060ada be greeted[^]*\/amelia answer/);
  succeeded(await workflow.act('answer', { answer: 'Yes.' }));
  expect(await shows('Plan 1')).toMatch(/Task 1: Greet[^]*\/amelia approve/);
  await shows('waiting for approval of plan 1');
  ada.deleteComment(issue, comments()[0].id);
  await workflow.approvePlan();
  // The edit of a status holds up no later comment, so the work waits for it.
  await shows('Status');
  statusIsBack.resolve();
  expect(await shows('second approval is needed')).toMatch(/`.github\/workflows\/ci.yml`[^]*\/amelia allow/);
  succeeded(await workflow.act('allow', { tree: (await workflow.detail()).protected_change.tree }));

  const pull = await pullOf(workflow);
  expect(await shows('ready for review')).toContain(`/pull/${pull.number}`);
  expect(await shows('Status: done')).toContain('1. Greet (done)');
  const sent = await alerts(workflow, 4);
  expect(eventsOf(sent)).toEqual(['has_question', 'needs_approval', 'needs_approval', 'done']);
  expect(sent[3].text).toMatch(/^\*Done:\* <http.*\/issues\/\d+\|.*>: Greet &lt;!channel&gt;\n/);

  // GitHub takes each answer, and Amelia never hears that it did.
  github.afterWrite = ({ kind }) => (kind === 'reply' ? 'hang up' : undefined);
  const remarks = ['Say hello.', 'Rewrite it all.'].map((body) => ({
    path: '.github/workflows/ci.yml',
    body,
  }));
  const submitted = ada.review(pull, { comments: remarks });
  const [first, second] = pull.reviewComments;
  amelia.model.script = workflowScript({
    evaluator: [
      submitEvaluation([
        { point_id: `review_comment:${first.id}`, verdict: 'implement', reply: 'It says hello.' },
        { point_id: `review_comment:${second.id}`, verdict: 'reject', reply: 'That is out of scope.' },
      ]),
    ],
  });
  await submitted;
  await shows('Follow-up round 1: done');
  await eventually('the last answer', () =>
    pull.reviewComments.some(({ inReplyTo }) => inReplyTo === second.id),
  );

  expect(pull.reviewComments.slice(2)).toMatchObject([
    { inReplyTo: first.id, body: expect.stringContaining(`Changed in ${repository.tipOf(pull.head)}`) },
    { inReplyTo: second.id, body: expect.stringMatching(/Not changed[^]*out of scope/) },
  ]);
  expect(headings()).toEqual([
    'Question 1, from the architect',
    'Plan 1',
    expect.stringContaining('Follow-up round 1: done'),
    'A second approval is needed',
    'The pull request is open',
  ]);
});

it("catches up with Jira after an outage and a rate limit, and keeps GitHub's threads going meanwhile", async () => {
  amelia.model.script = workflowScript({ developer: [writeFile('merged.txt', 'Hello\n'), say('Done.')] });
  const [onJira, onGitHub] = [await queued('jira'), await queued('github')];
  jira.away = true;
  slack.answer = () => 503;
  await Promise.all([onJira.start(), onGitHub.start()]);
  await onGitHub.shows('Plan 1');
  await onJira.workflow.approvePlan();
  const pull = await pullOf(onJira.workflow);
  expect(onJira.comments()).toEqual([]);
  await eventually('the delay to show', async () => {
    const series = await scrape(amelia.urlsOf('api')[0]);
    return series['amelia_posts_delayed{service="jira"}'] > 0;
  });

  jira.away = false;
  slack.answer = () => 200;
  await onJira.shows('ready for review');
  expect(onJira.texts()).toEqual([
    expect.stringContaining('Status: done'),
    expect.stringMatching(/Plan 1[^]*needs no reply/),
    expect.stringContaining(`Pull request ${pull.number}`),
  ]);
  expect(eventsOf(await alerts(onJira.workflow, 2))).toEqual(['needs_approval', 'done']);

  const { issue } = onJira;
  await eventually('the issue to be in review', () => issue.status.name === 'In Review');
  expect(issue.remoteLinks).toMatchObject([{ object: { url: `${repository.url}/pull/${pull.number}` } }]);
  jira.limitRate(1);
  await ada.merge(pull);
  await eventually('the issue to be done', () => issue.status.name === 'Done');
  expect(issue.histories.map(({ items }) => items[0].toString)).toEqual(['In Progress', 'In Review', 'Done']);
});

it('makes events of refusals, which keep the address of the webhook secret, and still tells of a failure', async () => {
  amelia.model.script = workflowScript({ architect: [submitPlan({ goal: '', tasks: [] })] });
  slack.answer = () => 410;
  const { workflow, shows } = await started('github');

  expect(await shows('The workflow failed')).toContain('/amelia resume');
  const refusal = await eventually('the refusal', async () =>
    (await workflow.events()).find(({ event_type }) => event_type === 'post_refused'),
  );
  expect(refusal).toMatchObject({
    message: 'An alert was not sent. The outgoing webhook answered 410. Check AMELIA_OUTGOING_WEBHOOK_URL.',
    data: { service: 'webhook', kind: 'failed' },
  });
  const logs = amelia.processes.map(({ program }) =>
    amelia.processes.length > 1
      ? program.stdout
      : readFileSync(join(amelia.dataDirectory, 'logs/server.log')),
  );
  expect(logs.join()).toContain('A post was refused');
  expect(logs.join()).not.toContain(slack.secret);
});

it('posts each comment once, when killed just before or after any write, and nothing for the restart', async () => {
  const long = planOf('First', 'Second', 'Third');
  for (const task of long.tasks) task.description = `${task.title} things first. `.repeat(300);
  const planning = Promise.withResolvers();
  amelia.model.script = workflowScript({ architect: () => planning.promise.then(() => plans('Greet')) });
  const writes = [
    ['github', 'comment', 'Status'],
    ['github', 'comment', 'Plan 1'],
    ['github', 'edit', 'Status'],
    ['github', 'comment', 'ready for review'],
    ['jira', 'comment', 'part 2 of 3'],
  ];
  const cases = [];
  for (const [tracker, kind, words] of writes) {
    for (const moment of ['beforeWrite', 'afterWrite']) {
      // Only a status needs an Architect, so that it has something else to show first.
      const plan = words === 'Status' ? null : { github: planOf('Greet'), jira: long }[tracker];
      const thread = await queued(tracker, 'Greet people', plan);
      const name = `${tracker}'s ${kind} "${words}", ${moment}`;
      cases.push({ ...thread, name, tracker, kind, words, moment, held: false });
    }
  }

  // Each case's write hangs at its moment, so that one kill strikes them all.
  const killed = Promise.withResolvers();
  for (const moment of ['beforeWrite', 'afterWrite']) {
    github[moment] = jira[moment] = ({ kind, body }) => {
      const written = JSON.stringify(body);
      const struck = cases.find(
        (one) =>
          one.moment === moment &&
          one.kind === kind &&
          [one.workflow.id, one.words].every((part) => written.includes(part)),
      );
      if (!struck) return;
      struck.held = true;
      return killed.promise;
    };
  }
  const finishing = cases.filter(({ words }) => words === 'ready for review');
  const waiting = cases.filter((one) => !finishing.includes(one));
  await Promise.all(cases.map(({ start }) => start()));
  await Promise.all(
    cases.filter(({ kind }) => kind === 'edit').map(({ shows }) => shows('Status: planning')),
  );
  planning.resolve();
  await Promise.all(finishing.map(({ workflow }) => workflow.approvePlan()));
  await Promise.all(waiting.map(({ workflow }) => workflow.reaches('blocked')));
  await Promise.all(finishing.map(({ workflow }) => workflow.reaches('completed')));
  for (const one of cases) await eventually(`the hang of ${one.name}`, () => one.held);
  await amelia.stop('SIGKILL');
  for (const tracker of [github, jira]) Object.assign(tracker, { beforeWrite() {}, afterWrite() {} });
  killed.resolve('hang up');
  await amelia.start();

  for (const { workflow } of waiting) {
    await eventually('the request to be announced again', async () => {
      const events = await workflow.events();
      return events.filter(({ event_type }) => event_type === 'approval_required').length > 1;
    });
  }
  // A thread's comments come in order, so once this reply is there, no copy of an earlier one is still to come.
  await Promise.all(
    cases.map(({ issue, tracker }) => (tracker === 'jira' ? joe : ada).comment(issue, '/amelia what')),
  );
  for (const one of cases) {
    const done = finishing.includes(one);
    await one.shows('After');
    await one.shows(done ? 'Status: done' : 'Status: waiting for approval');
    const plan = one.tracker === 'jira' ? [1, 2, 3].map((part) => `Plan 1 (part ${part} of 3)`) : ['Plan 1'];
    const expected = ['Status', ...plan, ...(done ? ['The pull request is open'] : []), 'After'];
    expect(one.texts(), one.name).toEqual(expected.map((words) => expect.stringContaining(words)));
  }
});
