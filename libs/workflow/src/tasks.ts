import { type CheckResult, checkPassed, type DevelopmentAssignment, type Review } from '@amelia/contracts';
import { deliver } from './delivery.ts';
import type { InputOf, Rules } from './input.ts';
import type { LaneStop, TaskState, WorkflowState } from './state.ts';
import type { Refusal, Transition } from './transition.ts';

export interface ActiveTask {
  task: TaskState;
  index: number;
  /** Its review is of the whole change. */
  final: boolean;
  /** What events about this round carry. */
  facts: { task: number; round: number };
}

export function unbegunTask({ title }: { title: string }): TaskState {
  return {
    title,
    status: 'waiting',
    round: 0,
    rounds_forgiven: 0,
    tree: null,
    summary: '',
    checks: [],
    review: null,
  };
}

export function beginNextTask(next: Transition): void {
  const task = next.state.tasks.find(({ status }) => status === 'waiting');
  if (!task) return deliver(next);
  task.status = 'active';
  beginRound(next);
}

export function beginRound(next: Transition, taskIndex?: number): void {
  const { state } = next;
  activeTask(state, taskIndex).task.round += 1;
  const { task, facts } = activeTask(state, taskIndex);
  enter(next, task, 'developing');
  next.emit(
    'task_started',
    `Task ${facts.task} of ${state.tasks.length}, round ${task.round}: ${task.title}`,
    facts,
  );
  next.enqueue({
    role: 'developer',
    assignment: { kind: 'develop', ...taskWork(state, taskIndex), last_checks: task.checks },
  });
}

export function developed(next: Transition, { summary, tree, taskIndex }: InputOf<'developed'>): void {
  const { task, final } = activeTask(next.state, taskIndex);
  Object.assign(task, { summary, tree, checks: [] });
  enter(next, task, 'testing');
  const work = taskWork(next.state, taskIndex);
  next.enqueue({
    role: final ? 'reviewer' : 'task_reviewer',
    assignment: {
      kind: 'review',
      ...work,
      head_tree: final ? null : work.head_tree,
      developer_summary: summary,
      final,
    },
  });
}

export function tested(next: Transition, { checks, taskIndex }: InputOf<'tested'>): void {
  const active = activeTask(next.state, taskIndex);
  const { task, facts } = active;
  task.checks = checks;
  const outcomes = checks.map((check) => ({
    kind: check.kind,
    command: check.command,
    passed: checkPassed(check),
  }));
  const lines = outcomes.map(
    ({ kind, command, passed }) => `${kind} ${passed ? 'passed' : 'failed'}: ${command}`,
  );
  next.emit('checks_completed', about(active, lines.join('; ') || 'No test or verify command to run'), {
    ...facts,
    checks: outcomes,
  });
  enter(next, task, 'reviewing');
}

export function reviewed(next: Transition, { review, taskIndex }: InputOf<'reviewed'>, rules: Rules): void {
  const active = activeTask(next.state, taskIndex);
  const { task, final, facts } = active;
  task.review = review;
  next.emit(
    'review_completed',
    about(active, `${review.approved ? 'Approved' : 'Changes requested'}: ${review.summary}`),
    { ...facts, approved: review.approved, comments: review.comments.length },
    final ? 'reviewer' : 'task_reviewer',
  );
  if (!review.approved) return fixOrFail(next, active, rules, 'the Reviewer still asks for changes');
  if (final && !passesTests(task.checks, rules))
    return fixOrFail(next, active, rules, 'the tests still fail');

  if (task.lane) return void (task.lane.stage = 'awaiting_merge');
  completeTask(next, active);
  beginNextTask(next);
}

export function completeTask(next: Transition, { task, facts }: ActiveTask): void {
  task.status = 'done';
  delete task.lane;
  next.emit('task_completed', `Task ${facts.task} is done: ${task.title}`, facts);
}

export function testsFailed(
  next: Transition,
  { taskIndex }: InputOf<'tests_failed'>,
  rules: Rules,
): Refusal | void {
  const active = activeTask(next.state, taskIndex);
  const { task, final } = active;
  if (!final || passesTests(task.checks, rules)) return { refused: 'This task needs a verdict.' };
  fixOrFail(next, active, rules, 'the tests still fail');
}

function fixOrFail(next: Transition, active: ActiveTask, { maxReviewRounds }: Rules, why: string): void {
  const { task, index, facts } = active;
  if (task.round - task.rounds_forgiven < maxReviewRounds) return beginRound(next, index);
  const rounds = task.round === 1 ? '1 round' : `${task.round} rounds`;
  const reason = `Task ${facts.task} is not done after ${rounds}: ${why}.`;
  if (task.lane) failTask(next, active, { type: 'failed', job_id: null, reason });
  else next.fail(reason, { type: 'more_rounds' });
}

/** Stops one of the tasks that run side by side. The workflow fails only once the others can go no further. */
export function failTask(
  next: Transition,
  { task, facts }: ActiveTask,
  failure: Extract<LaneStop, { type: 'failed' }>,
): void {
  if (!task.lane) throw new Error('The task runs alone');
  task.lane.stop = failure;
  next.emit('task_failed', failure.reason, { ...facts, reason: failure.reason });
}

export function grantMoreRounds(next: Transition, taskIndex?: number): void {
  const { task } = activeTask(next.state, taskIndex);
  task.rounds_forgiven = task.round;
  beginRound(next, taskIndex);
}

/** Gives the last task that was worked on back to the Developer, with a full set of rounds. */
export function reopenWork(next: Transition, why: Review): void {
  reopenLastTask(next.state).review = why;
  grantMoreRounds(next);
}

/** Tests and reviews the last task's files once more, with a full set of rounds for what that finds. */
export function reviewAgain(next: Transition): void {
  const task = reopenLastTask(next.state);
  if (!task.tree) throw new Error('There is nothing to review');
  task.review = null;
  task.rounds_forgiven = task.round;
  developed(next, { type: 'developed', summary: task.summary, tree: task.tree });
}

function reopenLastTask({ tasks }: WorkflowState): TaskState {
  const task = tasks.findLast(({ status }) => status !== 'waiting');
  if (!task) throw new Error('No task has begun');
  task.status = 'active';
  return task;
}

function passesTests(checks: CheckResult[], { hasTestCommand }: Rules): boolean {
  const binding = checks.filter(({ kind }) => kind !== 'verify');
  return binding.every(checkPassed) && (!hasTestCommand || binding.some(({ kind }) => kind === 'test'));
}

/** Where tasks run in turn only one is active, and it need not be named. */
export function activeTask(
  { tasks }: WorkflowState,
  index = tasks.findIndex(({ status }) => status === 'active'),
): ActiveTask {
  const task = tasks[index];
  if (task?.status !== 'active') throw new Error('The task is not active');
  const final = index === tasks.length - 1 && !task.lane;
  return { task, index, final, facts: { task: index + 1, round: task.round } };
}

/** A task that runs alone has the workflow's stage for its own. */
function enter(next: Transition, { lane }: TaskState, stage: 'developing' | 'testing' | 'reviewing'): void {
  if (lane) Object.assign(lane, { stage, stop: null });
  else next.enter(stage);
}

function about({ task, facts }: ActiveTask, message: string): string {
  return task.lane ? `Task ${facts.task}: ${message}` : message;
}

/** The files that a task's change is measured against. */
export function headTreeOf({ tasks }: WorkflowState, index: number): string | null {
  const lane = tasks[index]?.lane;
  return lane ? lane.head_tree : (tasks[index - 1]?.tree ?? null);
}

function taskWork(
  state: WorkflowState,
  taskIndex?: number,
): Omit<DevelopmentAssignment, 'kind' | 'last_checks'> {
  if (!state.plan) throw new Error('There is no plan to work on');
  const { task, index } = activeTask(state, taskIndex);
  const startTree = headTreeOf(state, index);
  return {
    plan: state.plan,
    task_index: index,
    round: task.round,
    done: state.tasks.slice(0, index).map(({ summary }) => summary),
    tree: task.tree ?? startTree,
    head_tree: startTree,
    last_review: task.review,
    ...(state.objections.length > 0 && { objections: state.objections }),
    ...(state.follow_up && { follow_up: true }),
    ...(task.lane && { lacks: task.lane.lacks }),
  };
}
