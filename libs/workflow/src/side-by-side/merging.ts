import { LIMITS, namedTasks, oneLine, type Review } from '@amelia/contracts';
import { conflictComments, UNMARKED_CONFLICTS } from '../conflicts.ts';
import type { InputOf } from '../input.ts';
import type { WorkflowState } from '../state.ts';
import { activeTask, completeTask, grantMoreRounds, reviewAgain } from '../tasks.ts';
import type { Transition } from '../transition.ts';
import { firstUnfinished } from './lanes.ts';

/** Has the first unfinished task merged, if it is approved. One that began with all earlier work needs no merge. */
export function mergeNext(next: Transition): void {
  const { state } = next;
  const index = firstUnfinished(state);
  const { lane, tree } = state.tasks[index] ?? {};
  if (lane?.stage !== 'awaiting_merge') return;
  if (lane.lacks.length === 0) {
    completeTask(next, activeTask(state, index));
    return mergeNext(next);
  }
  if (!tree) throw new Error('The approved task has no files');
  lane.stage = 'merging';
  next.enqueue({
    role: 'delivery',
    assignment: {
      kind: 'merge',
      task_index: index,
      onto: workBefore(state, index),
      head_tree: lane.head_tree,
      tree,
    },
  });
}

/** No later task is merged before this one is done. So what it is put onto stays, and it has one conflict at most. */
export function merged(next: Transition, { tree, conflicts, taskIndex }: InputOf<'merged'>): void {
  const { state } = next;
  const active = activeTask(state, taskIndex);
  const { task, index, facts } = active;
  if (!task.lane) throw new Error('The task runs alone');
  const others = task.lane.lacks;
  const isLast = index === state.tasks.length - 1;
  task.tree = tree;
  if (isLast) delete task.lane;
  else Object.assign(task.lane, { head_tree: workBefore(state, index), lacks: [] });

  if (conflicts.length > 0) {
    const named = conflicts.slice(0, LIMITS.reviewComments);
    next.emit(
      'task_conflicted',
      `Task ${facts.task} conflicts with the work of ${namedTasks(others)}, and goes back to its Developer`,
      { ...facts, conflicts: named },
    );
    task.review = conflictReview(state, others, named);
    return grantMoreRounds(next, index);
  }
  next.emit('task_merged', `Task ${facts.task} is merged with the tasks before it`, { ...facts, tree });
  // The whole is a tree that nobody has tested or reviewed.
  if (isLast) reviewAgain(next);
  else completeTask(next, active);
}

function workBefore({ tasks }: WorkflowState, index: number): string {
  const tree = tasks[index - 1]?.tree;
  if (!tree) throw new Error('There is no work to merge with');
  return tree;
}

function conflictReview({ tasks }: WorkflowState, others: number[], paths: string[]): Review {
  const advice =
    'This task was approved, but conflicts with tasks that were done beside it. Their work is now HEAD, and yours was merged with it. ' +
    `Resolve the conflicts, keeping what both sides meant, and leave no marker. ${UNMARKED_CONFLICTS} The other tasks were:`;
  const charsEach = Math.floor((LIMITS.reviewTextChars - advice.length) / others.length) - 1;
  const accounts = others.map((number) => {
    const { title = '', summary = '' } = tasks[number - 1] ?? {};
    return oneLine(`Task ${number}: ${title}. ${summary}`).slice(0, charsEach).toWellFormed();
  });
  return {
    approved: false,
    summary: [advice, ...accounts].join('\n'),
    comments: conflictComments(paths),
  };
}
