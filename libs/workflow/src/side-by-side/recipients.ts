import { taskRecipient } from '@amelia/contracts';
import type { WorkflowState } from '../state.ts';
import { firstUnfinished, isSideBySide } from './lanes.ts';

/** What a message can be sent to, as in `task-2`. */
export function taskRecipients(state: WorkflowState): string[] {
  if (!isSideBySide(state)) return [];
  return state.tasks.flatMap(({ status }, index) => (status === 'done' ? [] : taskRecipient(index)));
}

/**
 * The index of the task whose agents are offered a message: the one that it names or, if that is done, the first
 * that is not. This changes only when a task has no job left, so no two runners are ever offered the same message.
 */
export function hearerOf(state: WorkflowState, to: string | null | undefined): number {
  const named = state.tasks.findIndex((_, index) => taskRecipient(index) === to);
  return Math.max(named, firstUnfinished(state));
}
