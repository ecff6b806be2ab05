import type { PlanDraft } from '@amelia/contracts';

/** The numbers of the tasks before the one at `index`. */
export function tasksBefore(index: number): number[] {
  return Array.from({ length: index }, (_, earlier) => earlier + 1);
}

/** A task that does not say waits for all before it. */
export function dependenciesOf({ tasks }: PlanDraft, index: number): number[] {
  return tasks[index]?.depends_on ?? tasksBefore(index);
}

/** False where each task waits for the one before it, whether it says so or not. */
export function runsSideBySide(plan: PlanDraft): boolean {
  return plan.tasks.some((_, index) => index > 0 && !dependenciesOf(plan, index).includes(index));
}
