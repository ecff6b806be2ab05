import type { WorkflowState } from '../state.ts';
import { firstUnfinished, isSideBySide } from './lanes.ts';

const TASK_NAME = /^task-(\d+)$/;

/** What a message can be sent to, as in `task-2`. */
export function taskRecipients(state: WorkflowState): string[] {
  if (!isSideBySide(state)) return [];
  return state.tasks.flatMap(({ status }, index) => (status === 'done' ? [] : `task-${index + 1}`));
}

/**
 * The index of the task whose agents are offered a message: the one that it names or, if that is done, the first
 * that is not. This changes only when a task has no job left, so no two runners are ever offered the same message.
 */
export function hearerOf(state: WorkflowState, to: string | null | undefined): number {
  const named = Number(TASK_NAME.exec(to ?? '')?.[1] ?? 0) - 1;
  return Math.max(named, firstUnfinished(state));
}
