import { designMarkdown, reportMarkdown, type RunDetail, type RunResult } from '@amelia/contracts';
import { describeDelivery, planMarkdown } from '@amelia/workflow';
import { reviewView } from '../local/review-view.ts';
import { plain, plainLine, styled, table } from '../terminal/output.ts';
import { messageView, questionView } from '../workflows/exchange-views.ts';
import { costView } from '../workflows/status-view.ts';
import { withRunId } from './progress.ts';

/** `amelia status` for a run that is no workflow. */
export function runView(run: RunDetail): string[] {
  const { id, kind, title, status, stage, repository, worktree_path, failure_reason, result } = run;
  const next = nextStep(run);
  return [
    styled('bold', `${kind}: ${title}`),
    ...table([
      ['Status', status === stage ? status : `${status} (${stage.replaceAll('_', ' ')})`],
      ['Where', repository ?? worktree_path ?? ''],
      ['Cost', costView(run.token_usage)],
      ...(run.made_from ? [['Follows', run.made_from]] : []),
      ...run.led_to.map((next) => [kind === 'brainstorm' ? 'Handed to' : 'Followed by', next]),
      ['Run', id],
    ]),
    ...(failure_reason ? ['', styled('red', withRunId(run, failure_reason))] : []),
    ...run.questions.flatMap((question) => ['', ...questionView(question)]),
    ...run.messages.flatMap((message) => ['', ...messageView(message)]),
    ...(run.reply ? ['', plain(run.reply)] : []),
    ...(stage === 'awaiting_second_approval' ? ['', ...heldView(run)] : []),
    ...(result ? ['', ...resultView(result)] : []),
    ...(next ? ['', styled('bold', 'Next'), `  ${next}`] : []),
  ];
}

function heldView({ protected_change }: RunDetail): string[] {
  const paths = protected_change?.paths ?? [];
  return [styled('bold', 'Protected paths'), ...paths.map((path) => `  ${plainLine(path)}`)];
}

function resultView(result: RunResult): string[] {
  switch (result.kind) {
    case 'plan':
      return [plain(planMarkdown(result).trimEnd())];
    case 'review':
      return reviewView(result);
    case 'agent':
    case 'chat':
      return [plain(result.summary), '', `${describeDelivery(result.delivery)}.`];
    case 'oracle':
    case 'companion':
      return [plain(result.answer)];
    case 'report':
      return [plain(reportMarkdown(result))];
    case 'brainstorm':
      return [plain(designMarkdown(result).trimEnd())];
  }
}

function nextStep({ id, kind, stage, led_to }: RunDetail): string | null {
  if (stage === 'failed') return `amelia resume ${id}`;
  if (stage === 'paused') return `amelia continue ${id}`;
  if (stage === 'idle' && kind === 'chat') return `amelia chat --continue ${id}`;
  if (stage === 'awaiting_second_approval')
    return `amelia diff ${id}, then amelia allow ${id} or amelia reject "REASON" ${id}`;
  if (stage === 'working') return `amelia logs --follow ${id}`;
  if (stage === 'awaiting_answer')
    return kind === 'brainstorm' ? `amelia brainstorm --continue ${id}` : `amelia answer "ANSWER" ${id}`;
  return kind === 'brainstorm' && stage === 'completed' && led_to.length === 0
    ? `amelia hand-over ${id}`
    : null;
}
