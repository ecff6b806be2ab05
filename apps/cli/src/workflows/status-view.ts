import {
  checkPassed,
  type Plan,
  type PlanTask,
  statedDependencies,
  type TaskProgress,
  type TokenUsage,
  type WorkflowDetail,
  type WorkflowSummary,
  withCommas,
} from '@amelia/contracts';
import { describeResult } from '@amelia/workflow';
import { indented, plain, plainLine, styled, table } from '../terminal/output.ts';
import { followUpView, messageView, protectedChangeView, questionView } from './exchange-views.ts';

const OUTPUT_LINES = 12;

export function listView(workflows: WorkflowSummary[]): string[] {
  return table([
    ['ISSUE', 'STATUS', 'STAGE', 'WHERE', 'WORKFLOW', 'TITLE'],
    ...workflows.map((one) => [
      one.issue_id,
      one.status,
      one.stage,
      one.worktree_name,
      one.id,
      one.task_title,
    ]),
  ]);
}

/** `argument` is what the suggested commands need in order to mean this workflow. */
export function statusView(workflow: WorkflowDetail, argument = ''): string[] {
  const { plan, progress, follow_up, questions, protected_change } = workflow;
  const next = nextSteps(workflow, argument);
  return [
    styled('bold', `${workflow.issue_id}: ${workflow.task_title}`),
    ...table(facts(workflow)),
    ...(workflow.failure_reason ? ['', styled('red', workflow.failure_reason)] : []),
    ...(follow_up ? ['', ...followUpView(follow_up)] : []),
    ...(progress.length > 0 ? ['', ...progress.flatMap(progressView)] : plan ? ['', ...planView(plan)] : []),
    ...questions.flatMap((question) => ['', ...questionView(question)]),
    ...workflow.messages.flatMap((message) => ['', ...messageView(message)]),
    ...(protected_change ? ['', ...protectedChangeView(protected_change)] : []),
    ...(next.length > 0 ? ['', styled('bold', 'Next'), ...table(next).map((line) => `  ${line}`)] : []),
  ];
}

function facts(workflow: WorkflowDetail): string[][] {
  const { id, status, stage, repository, forked_from, base, result, pull_request_url, token_usage } =
    workflow;
  const rows = [['Status', status === stage ? status : `${status} (${stage.replaceAll('_', ' ')})`]];
  if (workflow.pause) rows.push([stage === 'paused' ? 'Paused by' : 'Pause asked by', workflow.pause.by]);
  if (result) rows.push(['Result', describeResult(result)]);
  if (pull_request_url) rows.push(['Pull request', pull_request_url]);
  if (forked_from) rows.push(['Forked from', `step ${forked_from.step} of ${forked_from.workflow_id}`]);
  if (workflow.made_from) rows.push(['Designed in', workflow.made_from]);
  if (repository) rows.push(['Repository', repository]);
  if (base) rows.push(['Base', `${base.commit.slice(0, 10)} (${base.branch ?? 'detached'})`]);
  rows.push(['Cost', costView(token_usage)]);
  if (workflow.budget_usd !== null) rows.push(['Budget', `$${workflow.budget_usd}`]);
  return [...rows, ['Workflow', id]];
}

export function costView(usage: TokenUsage | null): string {
  if (!usage) return 'no model calls yet';
  const sent = usage.input_tokens + usage.cache_read_tokens + usage.cache_creation_tokens;
  const unknown = usage.unpriced_calls > 0 ? `unknown (no price for ${usage.unpriced_calls})` : 'no charge';
  const amount = usage.cost_usd_exact === null ? unknown : `$${usage.cost_usd_exact}`;
  const subscribed = usage.subscription_calls > 0 ? `, ${usage.subscription_calls} on a subscription` : '';
  const estimated = usage.estimated_calls > 0 ? `, ${usage.estimated_calls} estimated` : '';
  const tokens = `${withCommas(sent)} tokens in (${withCommas(usage.cache_read_tokens)} cached), ${withCommas(usage.output_tokens)} out`;
  return `${amount} for ${usage.calls} model ${usage.calls === 1 ? 'call' : 'calls'}${estimated}${subscribed}; ${tokens}`;
}

export function planView({ version, goal, tasks, sources = [] }: Plan): string[] {
  return [
    styled('bold', `Plan ${version}`),
    indented(plain(goal), '  '),
    ...tasks.flatMap(taskView),
    ...(sources.length > 0 ? ['', `  ${styled('bold', 'Sources')}`] : []),
    ...sources.map((source) => `     ${plainLine(source)}`),
  ];
}

function taskView(task: PlanTask, index: number): string[] {
  const { title, description, files, verify } = task;
  const dependencies = statedDependencies(task);
  return [
    '',
    `  ${styled('bold', `${index + 1}. ${plainLine(title)}`)}`,
    indented(plain(description), '     '),
    ...(dependencies ? [`     Depends on: ${dependencies}`] : []),
    ...(files.length > 0 ? [`     Files:  ${plainLine(files.join(', '))}`] : []),
    ...(verify?.trim() ? [`     Verify: ${indented(plain(verify), ' '.repeat(13)).trimStart()}`] : []),
  ];
}

function progressView(
  { title, status, activity, round, checks, review }: TaskProgress,
  index: number,
): string[] {
  const mark = { done: styled('green', '✓'), active: styled('yellow', '›'), waiting: ' ' }[status];
  const notes = [round > 1 && `round ${round}`, activity?.replace('_', ' ')].filter(Boolean).join(', ');
  const heading = `${mark} ${index + 1}. ${plainLine(title)}${notes && ` (${notes})`}`;
  const failures = checks.filter((check) => !checkPassed(check));
  const details = [
    ...failures.flatMap(({ kind, command, output }) => [
      `Failed ${kind}: ${command}`,
      ...(status === 'active'
        ? [indented(output.trimEnd().split('\n').slice(-OUTPUT_LINES).join('\n'), '  ')]
        : []),
    ]),
    ...(review ? [`Reviewer: ${review.summary}`] : []),
    ...(review?.comments ?? []).map(
      ({ path, line, message }) => `- ${path ? `${path}${line ? `:${line}` : ''}: ` : ''}${message}`,
    ),
  ];
  return [heading, ...details.map((text) => indented(plain(text), '     '))];
}

function nextSteps(workflow: WorkflowDetail, argument: string): string[][] {
  const { id, status, stage, plan, progress, repository, base, result, question, protected_change } =
    workflow;
  if (question)
    return [[`amelia answer "ANSWER"${argument} --question ${question.number}`, 'let the agent go on']];
  if (stage === 'paused') {
    return [
      [`amelia steer "MESSAGE"${argument}`, 'tell the agent something first'],
      [`amelia continue${argument}`, 'let it go on'],
    ];
  }
  if (stage === 'awaiting_second_approval' && protected_change) {
    return [
      [`amelia diff${argument}`, 'read the change'],
      [`amelia allow${argument} --tree ${protected_change.tree}`, 'let it be pushed'],
      [`amelia reject "REASON"${argument}`, 'send it back to the Developer'],
    ];
  }
  const branch = result?.branch && (repository ? `origin/${result.branch}` : result.branch);
  const read = [
    ...(repository ? [['git fetch origin', 'in your clone, get the branch']] : []),
    branch
      ? [`git log --patch ${base?.commit.slice(0, 10)}..${branch}`, 'read the commits']
      : ['git diff', 'read the change'],
  ];
  switch (status) {
    case 'pending':
      return [[`amelia run ${id}`, plan ? 'start it, and be asked to approve this plan' : 'start it']];
    case 'in_progress':
      return [[`amelia logs --follow${argument}`, 'watch the work']];
    case 'blocked':
      return [
        [`amelia approve${argument}`, 'let the Developer begin'],
        [`amelia reject "REASON"${argument}`, 'have the Architect plan again'],
      ];
    case 'completed':
      if (!result || result.empty) return [[`amelia logs${argument}`, 'see why']];
      if (workflow.pull_request_url) return [];
      return [...read, ...(branch ? [[`git merge ${branch}`, 'take them']] : [])];
    case 'failed':
      return [
        [`amelia resume${argument}`, 'go on from the last step'],
        ...(result
          ? read
          : progress.length > 0
            ? [[`amelia take${argument}`, 'put the work so far on a branch']]
            : []),
      ];
    case 'cancelled':
      return progress.length > 0 ? [[`amelia diff${argument}`, 'print the work so far']] : [];
  }
}
