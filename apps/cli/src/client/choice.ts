import {
  ACTIVE_STATUSES,
  AmeliaError,
  repositoryKey,
  type Status,
  type WorkflowSummary,
} from '@amelia/contracts';

const CHOICES_NAMED = 5;

export const NO_WORKFLOW =
  'There is no workflow here. Start one with: amelia start ISSUE_ID --title "What to do"';

/** One that is running or waiting comes first, and the rest by their last change. */
export function likeliestFirst(a: WorkflowSummary, b: WorkflowSummary): number {
  const isUnderWay = ({ status }: WorkflowSummary): number =>
    Number(['in_progress', 'blocked'].includes(status));
  return isUnderWay(b) - isUnderWay(a) || b.updated_at.localeCompare(a.updated_at);
}

/**
 * Those of `workflows`, likeliest first, that a command for `preferred` ones may mean. A worktree has one
 * current workflow, but a repository has one for each issue, and they may be other people's.
 */
export function candidatesAmong(
  workflows: readonly WorkflowSummary[],
  preferred: readonly Status[],
): WorkflowSummary[] {
  const wanted = preferred.length > 0 ? preferred : ACTIVE_STATUSES;
  // One that has a question waits for a person, even while its other tasks go on.
  const suited = workflows.filter(
    ({ status, stage }) =>
      wanted.includes(status) ||
      (status === 'in_progress' && stage === 'awaiting_answer' && wanted.includes('blocked')),
  );
  const onlyLooking = preferred.length === 0 && suited.every(({ repository }) => !repository);
  if (onlyLooking || suited.length === 0) return workflows.slice(0, 1);
  const local = suited.find(({ repository }) => !repository);
  if (local) return [local];
  const byIssue = Map.groupBy(suited, (one) => `${repositoryKey(one.repository ?? '')} ${one.issue_id}`);
  return [...byIssue.values()].flatMap((same) => same.slice(0, 1));
}

export function onlyOne(candidates: readonly WorkflowSummary[], name: string | undefined): string {
  const [first, second] = candidates;
  if (first && !second) return first.id;
  if (!first) {
    const notFound = `Workflow not found: ${name}. Give a workflow's id, or its issue. See: amelia status --all`;
    throw new AmeliaError('NOT_FOUND', name ? notFound : NO_WORKFLOW);
  }
  const some = candidates
    .slice(0, CHOICES_NAMED)
    .map(({ id, issue_id, worktree_name }) => `${name ? id : issue_id} (${worktree_name})`);
  throw new AmeliaError(
    'VALIDATION_ERROR',
    `That could mean ${candidates.length} workflows. Name one, such as: ${some.join(', ')}`,
  );
}
