import { expect, it } from 'vitest';
import {
  answer,
  asked,
  by,
  developed,
  held,
  jobFailed,
  merged,
  planWith,
  reject,
  resume,
  round,
  take,
  tested,
  verdict,
} from '../testing/play.ts';
import { Simulation, taskIndexOf } from '../testing/simulation.ts';
import { hearerOf, progressOf, statusOf, waitingQuestion } from '../index.ts';

const approved = (...dependencies) => Simulation.approved(planWith(...dependencies));
const atWork = ({ running }) => running.map((job) => `${job.assignment.kind} ${taskIndexOf(job) + 1}`);
const standing = ({ state }) => `${statusOf(state)} ${state.stage}`;
const messages = ({ events }, type) =>
  events.filter((one) => one.event_type === type).map((one) => one.message);

it.each([
  ['states none', [undefined, undefined, undefined], ['develop 1']],
  ['is a chain', [[], [1], [2]], ['develop 1']],
  ['leaves it out for one', [[], [], undefined, []], ['develop 1', 'develop 2', 'develop 4']],
  ['has more than the limit', Array(6).fill([]), ['develop 1', 'develop 2', 'develop 3', 'develop 4']],
])('begins the tasks that are ready in a plan that %s', (_, dependencies, jobs) => {
  expect(atWork(approved(...dependencies))).toEqual(jobs);
});

it("merges in the plan's order, and has the whole tested and reviewed", () => {
  const workflow = approved([], []);
  workflow.report(2, ...round('b'));
  expect(progressOf(workflow.state).map(({ activity }) => activity)).toEqual([
    'developing',
    'awaiting_merge',
  ]);
  workflow.report(1, ...round('a'));
  expect(workflow.jobOf(2).assignment).toMatchObject({
    kind: 'merge',
    onto: 'a',
    head_tree: null,
    tree: 'b',
  });

  workflow.report(2, merged('ab'));
  expect(workflow.jobOf(2)).toMatchObject({
    role: 'reviewer',
    assignment: { tree: 'ab', head_tree: null, final: true },
  });
  workflow.report(2, tested(1), { type: 'tests_failed' });
  expect(workflow.jobOf(2).assignment).toMatchObject({ kind: 'develop', tree: 'ab', head_tree: 'a' });
  workflow.report(2, ...round('mended'));
  expect(workflow.running[0].assignment.commits.map(({ tree }) => tree)).toEqual(['a', 'mended']);
});

it('begins a task from the one that it needs, while an unrelated one is slow', () => {
  const workflow = approved([], [], [2], [1, 2]);
  workflow.report(2, ...round('b'));
  expect(atWork(workflow)).toEqual(['develop 1', 'develop 3']);
  expect(workflow.jobOf(3).assignment).toMatchObject({ tree: 'b', head_tree: 'b', lacks: [1] });
});

it('gives a conflict to the Developer with the files and what the other task did, and merges that task no more', () => {
  const workflow = approved([], [], []);
  workflow.report(1, ...round('a'));
  workflow.report(2, ...round('b'), merged('marked', 'list.txt'));
  expect(workflow.jobOf(2).assignment).toMatchObject({
    kind: 'develop',
    round: 2,
    tree: 'marked',
    head_tree: 'a',
    last_review: {
      summary: expect.stringMatching(/binary or a link has no markers[^]*Task 1: Part 1\. Made a/),
      comments: [{ path: 'list.txt' }],
    },
  });
  workflow.report(2, ...round('resolved'));
  expect(workflow.state.tasks.map(({ status }) => status)).toEqual(['done', 'done', 'active']);
});

it('lets the other tasks finish before it fails, and resumes each that failed', () => {
  const workflow = approved([], [], []);
  workflow.report(1, jobFailed('half'));
  workflow.report(2, ...round('b', 0, false), ...round('b2', 0, false));
  expect(standing(workflow)).toBe('in_progress developing');
  workflow.report(3, ...round('c'));
  expect(workflow.state.failure.reason).toBe('Task 1: No key Also failed: task 2.');

  workflow.accept(resume);
  expect(workflow.running).toMatchObject([{ id: 'job-2' }, { assignment: { task_index: 1, round: 3 } }]);
});

it('has unmerged work merged when it is taken, and goes back to work if that is rejected', () => {
  const workflow = approved([], []);
  workflow.report(1, jobFailed('half'));
  workflow.report(2, ...round('b'));
  workflow.accept(take);
  expect(workflow.running[0].assignment.commits).toEqual([
    { tree: 'half', title: 'Part 1', summary: '', reviewed: false },
    { tree: 'b', head_tree: null, title: 'Part 2', summary: 'Made b', reviewed: false },
  ]);
  workflow.accept({ ...held('half'), tree: 'both' }, workflow.running[0]);
  expect(workflow.state.protected_change.tree).toBe('both');
  workflow.accept(reject);
  expect(workflow.jobOf(1).assignment).toMatchObject({ tree: 'half', objections: ['Smaller'] });
});

it('asks two questions one after the other, and is blocked only once no task is at work', () => {
  const workflow = approved([], []);
  workflow.report(2, asked);
  expect(standing(workflow)).toBe('in_progress awaiting_answer');
  workflow.report(1, asked);
  expect(standing(workflow)).toBe('blocked awaiting_answer');
  expect(messages(workflow, 'question_asked')).toEqual(['Question 1, on task 2: Which language?']);

  workflow.accept(answer);
  expect(atWork(workflow)).toEqual(['develop 2']);
  expect(waitingQuestion(workflow.state)).toMatchObject({ number: 2, task: 1 });
  expect(messages(workflow, 'question_asked')).toHaveLength(2);
});

it('is paused once every task is, and a runner that missed the call to go on may pause once', () => {
  const workflow = approved([], []);
  const [pause, paused, goOn] = [
    { type: 'pause', by },
    { type: 'paused', jobId: '' },
    { type: 'continue', by },
  ];
  workflow.accept(pause);
  workflow.report(1, paused);
  expect(standing(workflow)).toBe('in_progress developing');
  workflow.accept(goOn);
  workflow.report(2, paused);
  expect(workflow.offer(paused, workflow.jobOf(2))).toEqual({ refused: 'Nobody asked for a pause.' });

  workflow.accept(pause);
  workflow.report(1, paused);
  workflow.report(2, paused);
  expect(standing(workflow)).toBe('blocked paused');
});

it("judges a report by its own task's stage", () => {
  const workflow = approved([], []);
  workflow.report(1, developed('a'), tested(0));
  expect(workflow.offer(verdict(true), workflow.jobOf(2))).not.toBeNull();
  expect(workflow.offer(merged('x'), workflow.jobOf(1))).not.toBeNull();
  expect(workflow.offer(verdict(true))).not.toBeNull();
});

it('offers a message to the task that it names, or else to the first that is not done', () => {
  const workflow = approved([], [], []);
  workflow.report(1, ...round('a'));
  expect([undefined, 'task-1', 'task-3'].map((to) => hearerOf(workflow.state, to))).toEqual([1, 1, 2]);
});
