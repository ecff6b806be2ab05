import { AmeliaError, reportMarkdown, type ReportStanding, reportStandingSchema } from '@amelia/contracts';
import type { Command } from 'commander';
import { RunClient } from '../client/run-client.ts';
import { withServer } from '../client/with-server.ts';
import { attendTo, showCost } from '../runs/attend.ts';
import { showProgress } from '../runs/progress.ts';
import { type ProfileFlags, runIdSchema, withProfileFlags } from '../runs/run-options.ts';
import { unlessStopped } from '../runs/unless-stopped.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { Interrupted } from '../terminal/interrupted.ts';
import { JSON_OPTION, type JsonOption, plain, printResult, warn } from '../terminal/output.ts';
import { lessonView } from './lesson-commands.ts';

interface ReportOptions extends JsonOption, ProfileFlags {
  new?: boolean;
}

export function addReportCommand(program: Command): void {
  withProfileFlags(program.command('report'), "the run's")
    .description("show a critic's report on a run; one is written if there is none")
    .argument(
      '<run>',
      'the id of a run or workflow that has ended, or of an idle chat',
      checkedBy(runIdSchema),
    )
    .option('--new', 'have a new one written')
    .option(...JSON_OPTION)
    .action(report);
}

function report(id: string, options: ReportOptions, command: Command): Promise<void> {
  return withServer(
    command,
    async (api) => {
      const standing = await writtenReport(new RunClient(api), id, options);
      if (!standing.report) throw new AmeliaError('INVALID_STATE', whyNone(id, standing));
      printResult(options, standing, plain(reportMarkdown(standing.report)), ...lessonsView(standing));
      if (standing.outdated)
        warn(`note: the run has gone on since. For a new report: amelia report --new ${id}`);
    },
    { takeUpReportsOn: [id.toLowerCase()] },
  );
}

export async function writtenReport(
  client: RunClient,
  id: string,
  options: ReportOptions,
): Promise<ReportStanding> {
  const path = `/runs/${id}/report`;
  const { run, report } = await client.api.get(reportStandingSchema, path);
  if (run && !run.completed_at) {
    await watch(client, run.id);
  } else if (options.new || !report) {
    const order = { profile: options.profile, budget_usd: options.budgetUsd };
    const ordered = await client.api.send(reportStandingSchema, 'POST', path, order);
    if (ordered.run) showCost(await attendTo(client, ordered.run.id));
  }
  return client.api.get(reportStandingSchema, path);
}

/** Ctrl-C cancels no report that this command has not ordered. */
async function watch(client: RunClient, reportId: string): Promise<void> {
  warn('A critic is at work on it.');
  const hasEnded = await unlessStopped((signal) => client.untilRest(reportId, showProgress, signal));
  if (!hasEnded) throw new Interrupted('The report is not finished. Ask for it again later.');
}

export function whyNone(id: string, { run, failure_reason }: ReportStanding): string {
  return failure_reason
    ? `The critic failed, which leaves the run as it is. ${failure_reason}`
    : `The critic's run is ${run?.status}. Try again with: amelia report ${id}`;
}

export function lessonsView({ lessons }: ReportStanding): string[] {
  return lessons.length > 0
    ? ['', '## Lessons', ...lessons.flatMap((lesson) => ['', ...lessonView(lesson)])]
    : [];
}
