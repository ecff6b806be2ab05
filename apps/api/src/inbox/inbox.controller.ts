import {
  type Inbox,
  type InboxItem,
  type InboxKind,
  inboxKindSchema,
  type InboxQuery,
  inboxQuerySchema,
  inboxSchema,
  STAGE_BY_INBOX_KIND,
} from '@amelia/contracts';
import { Documented, Requires } from '@amelia/service';
import { type AnyRun, WaitingRuns, WaitingWorkflows } from '@amelia/store';
import { waitingQuestion, type WorkflowState } from '@amelia/workflow';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { runSummaryOf } from '../runs/run-reader.ts';
import { workflowSummaryOf } from '../workflows/workflow-reader.ts';

const SUMMARY_CHARS = 400;

const SUMMARIES: Record<
  InboxKind,
  (state: AnyRun['state'] & Partial<Pick<WorkflowState, 'plan'>>) => string | undefined
> = {
  plan: ({ plan }) => plan?.goal,
  question: (state) => waitingQuestion(state)?.text,
  protected_change: ({ protected_change }) => protected_change?.paths.join(', '),
  paused: ({ pause }) => (pause ? `Paused by ${pause.by}` : undefined),
  failure: ({ failure }) => failure?.reason,
};

@ApiTags('workflows')
@Controller('api/inbox')
export class InboxController {
  constructor(
    private readonly workflows: WaitingWorkflows,
    private readonly runs: WaitingRuns,
  ) {}

  @Get()
  @Requires('viewer')
  @Documented('List what waits for a person, oldest first', inboxSchema)
  async list(@Query({ schema: inboxQuerySchema }) { kind, limit }: InboxQuery): Promise<Inbox> {
    const stage = kind && STAGE_BY_INBOX_KIND[kind];
    const [workflowCounts, runCounts, workflows, runs] = await Promise.all([
      this.workflows.countByStage(),
      this.runs.countByStage(),
      limit > 0 ? this.workflows.oldest(limit, stage) : [],
      limit > 0 ? this.runs.oldest(limit, stage) : [],
    ]);
    const oldest = [...workflows, ...runs]
      .sort((a, b) => a.updated_at.getTime() - b.updated_at.getTime())
      .slice(0, limit);
    const counts = Object.entries(STAGE_BY_INBOX_KIND).map(
      ([one, its]) => [one, (workflowCounts.get(its) ?? 0) + (runCounts.get(its) ?? 0)] as const,
    );
    return {
      items: oldest.flatMap((run) =>
        run.kind === 'workflow' ? { ...waitOf(run), workflow: workflowSummaryOf(run) } : [],
      ),
      runs: oldest.flatMap((run) =>
        run.kind === 'workflow' ? [] : { ...waitOf(run), run: runSummaryOf(run) },
      ),
      counts: Object.fromEntries(counts) as Inbox['counts'],
      total: counts.reduce((sum, [, count]) => sum + count, 0),
    };
  }
}

function waitOf(run: AnyRun): Omit<InboxItem, 'workflow'> {
  const kind = inboxKindSchema.options.find((one) => STAGE_BY_INBOX_KIND[one] === run.stage) ?? 'failure';
  return {
    kind,
    since: run.updated_at.toISOString(),
    summary: (SUMMARIES[kind](run.state) ?? '').slice(0, SUMMARY_CHARS).toWellFormed(),
  };
}
