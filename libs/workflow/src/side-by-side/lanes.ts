import type { TaskActivity, TaskProgress } from '@amelia/contracts';
import type { Lane, WorkflowState } from '../state.ts';

export interface IndexedLane {
  lane: Lane;
  index: number;
}

export function lanesOf({ tasks }: WorkflowState): IndexedLane[] {
  return tasks.flatMap(({ lane }, index) => (lane ? { lane, index } : []));
}

/** True until only the last task is left, and has the others' work. From there on a workflow goes as any other. */
export function isSideBySide({ tasks }: WorkflowState): boolean {
  return tasks.some(({ lane }) => lane);
}

/** Work is merged in the plan's order, so all tasks before this one are done, and none after it. */
export function firstUnfinished({ tasks }: WorkflowState): number {
  return tasks.findIndex(({ status }) => status !== 'done');
}

/** Whether the checks that a task's Reviewer reports are its first. */
export function awaitsChecks({ stage, tasks }: WorkflowState, taskIndex: number | undefined): boolean {
  return (taskIndex === undefined ? stage : tasks[taskIndex]?.lane?.stage) === 'testing';
}

/** The tasks as people are shown them. */
export function progressOf({ stage, tasks }: WorkflowState): TaskProgress[] {
  return tasks.map(({ tree, rounds_forgiven, folded, lane, ...progress }) =>
    lane && stage !== 'cancelled' ? { ...progress, activity: activityOf(lane) } : progress,
  );
}

function activityOf({ stage, stop }: Lane): TaskActivity {
  return stop?.type ?? stage;
}
