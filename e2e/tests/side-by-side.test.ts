import {
  approve,
  askHuman,
  bash,
  roleOf,
  say,
  submitPlan,
  turnOf,
  workflowScript,
  writeFile,
} from '@amelia/scripted-model';
import { expect, it } from 'vitest';
import { succeeded } from '../support/api.ts';
import { eventually } from '../support/eventually.ts';
import { planOf, sharedInstallation } from '../support/suite.ts';

let amelia;
sharedInstallation((one) => (amelia = one));

function independent(...titles) {
  const plan = planOf(...titles);
  return [submitPlan({ ...plan, tasks: plan.tasks.map((task) => ({ ...task, depends_on: [] })) })];
}

const requestsOf = (role, task) =>
  amelia.model.calls
    .map(({ request }) => request)
    .filter((request) => roleOf(request) === role && turnOf(request).task === task);

it('develops independent tasks at once, and delivers the merged tree that was tested and reviewed (promise 9)', async () => {
  const repository = amelia.repository();
  const answered = Promise.withResolvers();
  amelia.model.script = workflowScript({
    architect: independent('Write one', 'Write two'),
    // The first task's model does not answer until the second has asked, and been answered.
    developer: async ({ task }) =>
      task === 1
        ? answered.promise.then(() => [writeFile('one.txt', 'one\n'), say('Wrote one.')])
        : [askHuman('Which word?'), bash('ls > two.txt'), say('Wrote two.')],
  });
  const workflow = await amelia.workflow(repository, { test_command: 'test -f one.txt -a -f two.txt' });
  expect((await workflow.reaches('blocked')).plan.markdown).toContain('Depends on: no other task');
  await workflow.approvePlan();

  expect(await workflow.reaches('awaiting_answer')).toMatchObject({
    status: 'in_progress',
    question: { task: 2 },
    progress: [{ activity: 'developing' }, { activity: 'awaiting_answer' }],
  });
  succeeded(await workflow.act('steer', { message: 'For the first' }));
  succeeded(await workflow.act('steer', { message: 'For the second', agent: 'task-2' }));
  expect((await amelia.cli(['answer', 'Two'], { cwd: repository.path })).status).toBe(0);
  await eventually('the second task to be approved', async () =>
    (await workflow.detail()).progress[1].activity === 'awaiting_merge' ? true : null,
  );
  answered.resolve();

  const { result, messages } = await workflow.reaches('completed');
  expect(result).toMatchObject({ tests: 'passed', reviewed: true });
  expect(repository.git('log', '--reverse', '--format=%s', '--name-only', `trunk..${result.branch}`)).toBe(
    'Write one\n\none.txt\nWrite two\n\ntwo.txt',
  );
  expect(repository.git('show', `${result.branch}:two.txt`)).toBe('README.md\ntwo.txt');
  expect(turnOf(requestsOf('reviewer', 2).at(-1)).prompt).toMatch(
    /one\.txt[^]*two\.txt[^]*This is the last review/,
  );
  expect(turnOf(requestsOf('reviewer', 2).at(-1)).prompt).toContain(', to task-2: For the second');
  const merge = (await workflow.events()).find(({ event_type }) => event_type === 'task_merged');
  expect(repository.git('rev-parse', `${result.branch}^{tree}`)).toBe(merge.data.tree);

  const jobs = await workflow.jobs();
  expect(messages.map(({ delivered }) => jobs.find(({ id }) => id === delivered.job_id).task)).toEqual([
    1, 2,
  ]);
  expect((await workflow.act('fork', { step: 2 })).body.error).toMatch(/side by side/);
});

it("shows and takes a failed workflow's unmerged work, and gives a conflict to the Developer once it is resumed", async () => {
  const repository = amelia.repository({ 'list.txt': 'start\n' });
  const script = {
    architect: independent('Add apples', 'Add pears'),
    developer: ({ task, round }) => [
      round === 1
        ? bash(`echo ${task === 1 ? 'apples' : 'pears'} >> list.txt`)
        : bash("grep -v '^[<=>]' list.txt > kept; mv kept list.txt"),
      say(`Report of task ${task}.`),
    ],
  };
  const refusal = { fault: { kind: 'http', status: 401 } };
  amelia.model.script = workflowScript({
    ...script,
    reviewer: ({ task }) => (task === 1 ? refusal : approve()),
  });
  const workflow = await amelia.workflow(repository);
  await workflow.approvePlan();
  expect(await workflow.reaches('failed')).toMatchObject({
    failure_reason: expect.stringMatching(/^Task 1: /),
    progress: [{ activity: 'failed' }, { activity: 'awaiting_merge' }],
  });
  const path = `/workflows/${workflow.id}`;
  expect(succeeded(await amelia.api.get(`${path}/diff`))).toMatch(/\+apples\n\+=+\n\+pears/);
  expect(JSON.stringify(succeeded(await amelia.api.get(`${path}/changes?task=2`)))).toMatch(
    /^(?!.*apples).*pears/,
  );
  succeeded(await workflow.act('take'));
  const taken = await eventually('the work to be taken', async () => (await workflow.detail()).result);
  expect(repository.git('log', '-1', '--format=%B', taken.branch)).toMatch(
    /^Unreviewed: Add pears[^]*Unresolved conflicts:\n {2}list\.txt/,
  );

  amelia.model.script = workflowScript(script);
  succeeded(await workflow.act('resume'));
  const { result } = await workflow.reaches('completed');
  expect(turnOf(requestsOf('developer', 2).at(-1)).prompt).toMatch(
    /<last_review>[^]*Task 1: Add apples\. Report of task 1\.[^]*list\.txt/,
  );
  expect(repository.git('show', `${result.branch}~:list.txt`)).toBe('start\napples');
  expect(repository.git('show', `${result.branch}:list.txt`)).toBe('start\napples\npears');
});
