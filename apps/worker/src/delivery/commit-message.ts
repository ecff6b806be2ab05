import { oneLine } from '@amelia/contracts';
import type { AnyRun } from '@amelia/store';
import type { Delivery } from '@amelia/workflow';

/** Only work that is taken unfinished can have conflicts. */
export type TaskCommit = Delivery['commits'][number] & { conflicts: readonly string[] };

export function commitMessage(run: AnyRun, { title, summary, reviewed, conflicts }: TaskCommit): string {
  // No other run has a Reviewer, so only a workflow's commit can be expected to have had one.
  const warning = run.kind === 'workflow' && !reviewed ? 'Unreviewed: ' : '';
  const subject = warning + oneLine(title);
  const body = summary.replace(/[^\P{Cc}\n\t]/gu, '').trim();
  const unresolved =
    conflicts.length > 0 && ['Unresolved conflicts:', ...conflicts.map(oneLine)].join('\n  ');
  return `${[subject, body, unresolved, trailersOf(run).join('\n')].filter(Boolean).join('\n\n')}\n`;
}

function trailersOf(run: AnyRun): string[] {
  if (run.kind !== 'workflow') return [`Amelia-Run: ${run.id}`];
  const { id, issue_id, state } = run;
  const approval = state.approval ? [`Plan-approved-by: ${state.approval.by}`] : [];
  return [`Issue: ${issue_id}`, `Amelia-Workflow: ${id}`, ...approval];
}
