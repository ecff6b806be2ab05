import { checkPassed, type WorkflowResult } from '@amelia/contracts';
import type { InputOf } from './input.ts';
import type { TaskWork } from './runs/transition.ts';
import type { WorkflowState } from './state.ts';
import type { Delivery, Refusal, Transition } from './transition.ts';

export function deliver(next: Transition): void {
  next.enter('delivering');
  next.enqueue({ role: 'delivery', assignment: deliveryOf(next.state) });
}

export function take(next: Transition): Refusal | void {
  next.state.taking = true;
  const assignment = deliveryOf(next.state);
  if (assignment.commits.length === 0)
    return { refused: 'No files were changed, so there is no work to take.' };
  next.enqueue({ role: 'delivery', assignment });
}

function deliveryOf(state: WorkflowState): Delivery {
  const commits = commitsOf(state);
  const change = state.protected_change;
  const allowed = !!change?.allowed && change.trees.join() === commits.map(({ tree }) => tree).join();
  return { kind: 'deliver', commits, taken: state.taking, ...(allowed && { allowed }) };
}

export function commitsOf({ tasks }: WorkflowState): Delivery['commits'] {
  const commits: Delivery['commits'] = [];
  tasks.forEach(({ tree, title, summary, status, lane }, index) => {
    if (!tree) return;
    const earlier = tasks[index - 1]?.folded ? commits.pop() : undefined;
    commits.push({
      tree,
      ...(lane && lane.lacks.length > 0 && { head_tree: lane.head_tree }),
      title: earlier?.title ?? title,
      summary: earlier ? [earlier.summary, title, summary].join('\n\n') : summary,
      reviewed: status === 'done',
    });
  });
  return commits;
}

/** All that must be at hand to read or merge this work. */
export function treesIn(work: readonly TaskWork[]): string[] {
  return work.flatMap(({ tree, head_tree }) => (head_tree ? [tree, head_tree] : [tree]));
}

export function delivered(next: Transition, { type, pull_request, ...delivery }: InputOf<'delivered'>): void {
  const { state } = next;
  const reviewed = state.tasks.every(({ status }) => status === 'done');
  const result = { ...delivery, reviewed, tests: testsOf(state, reviewed) };
  // What is taken from a follow-up round goes to a branch of its own, so the pull request still lacks it.
  const isSetAside = !reviewed || (state.taking && state.follow_up !== null);
  state.taking = false;
  state.result = result;
  state.pull_request ??= pull_request ?? null;
  if (isSetAside) return next.emit('work_taken', describeResult(result), result);
  state.failure = null;
  next.enter('completed');
  next.emit('workflow_completed', describeResult(result), {
    ...result,
    ...(state.pull_request && { pull_request_url: state.pull_request.url }),
  });
}

function testsOf({ tasks }: WorkflowState, reviewed: boolean): WorkflowResult['tests'] {
  const test = tasks.findLast(({ tree }) => tree)?.checks.find(({ kind }) => kind === 'test');
  if (test && !checkPassed(test)) return 'failed';
  // Unfinished work may have changed since its tests passed.
  return test && reviewed ? 'passed' : 'untested';
}

export function describeResult({ branch, commit, empty, reviewed, tests }: WorkflowResult): string {
  const where = branch ? `on branch ${branch}` : 'in the worktree';
  if (empty) return `No file was changed${commit ? `, so the commits ${where} are empty` : ''}`;
  if (!reviewed) return `The unfinished work is ${where}, not fully reviewed`;
  return `The change is ${where}, ${tests === 'passed' ? 'tested and reviewed' : 'reviewed but untested'}`;
}
