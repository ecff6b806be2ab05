import type { TaskProgress } from '@amelia/contracts';

/** Tasks that run side by side begin in any order, so a place in this list is not a task's number. */
export function begunTasks(progress: readonly TaskProgress[]): (TaskProgress & { number: number })[] {
  return progress.map((task, index) => ({ ...task, number: index + 1 })).filter(({ round }) => round > 0);
}

/** The task whose files are all the work so far. There is none while tasks run side by side. */
export function taskWithAllWork(progress: readonly TaskProgress[]): number | undefined {
  return progress.some(({ activity }) => activity) ? undefined : begunTasks(progress).at(-1)?.number;
}
