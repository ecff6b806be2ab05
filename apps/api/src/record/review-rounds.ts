import { isDeepStrictEqual } from 'node:util';
import { checkPassed, type ReviewAssignment, type ReviewRound, type WorkflowEvent } from '@amelia/contracts';
import type { JobOrder, TaskState } from '@amelia/workflow';

export interface Submitted extends ReviewRound {
  /** The files that were tested and reviewed. */
  tree: string | null;
  /** Those that the task began with, where they lack earlier tasks' work. */
  head_tree?: string | null;
}

type Assignments = readonly JobOrder['assignment'][];

/**
 * Every round that went to review, oldest first. A task's state holds only its latest checks and verdict.
 * The earlier ones are in what the Developer of the next round was told.
 */
export function reviewRounds(
  assignments: Assignments,
  tasks: readonly TaskState[],
  verdicts: readonly WorkflowEvent[],
): Submitted[] {
  // Work that was merged, with people's commits or as the last task, is reviewed again in the same round,
  // and the later review counts.
  const latest = new Map<string, ReviewAssignment>();
  for (const one of assignments) if (one.kind === 'review') latest.set(`${one.task_index}/${one.round}`, one);

  return [...latest.values()].map(({ task_index, round, tree, head_tree, lacks, final, last_review }) => {
    const task = task_index + 1;
    const next = assignments
      .filter((one) => one.kind === 'develop')
      .find((one) => one.task_index === task_index && one.round === round + 1);
    const after = next ? { checks: next.last_checks, review: next.last_review } : tasks[task_index];
    const [checks, review] = [after?.checks ?? [], after?.review ?? null];
    // A round with no verdict of its own hands on that of the round before. A fork has no events of the rounds that
    // it copied, but only failed tests of the last task lead to another round without a verdict.
    const judged =
      verdicts.some(({ data }) => data.task === task && data.round === round) ||
      !isDeepStrictEqual(review, last_review) ||
      (next !== undefined && (!final || checks.every(checkPassed)));
    return { task, round, tree, ...(lacks && { head_tree }), checks, review: judged ? review : null };
  });
}
