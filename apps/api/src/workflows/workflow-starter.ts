import {
  AmeliaError,
  type Base,
  type Caller,
  type CreateWorkflow,
  planDraftSchema,
  type StartBatch,
  type WorkflowCreated,
} from '@amelia/contracts';
import { type Alongside, type WorkflowRow, Workflows } from '@amelia/store';
import type { TrackedIssue } from '@amelia/trackers';
import type { Command } from '@amelia/workflow';
import { isWorktreeRoot } from '@amelia/workspace';
import { Injectable } from '@nestjs/common';
import { Origins } from '../runs/origins.ts';
import { RunPreparer } from '../runs/run-preparer.ts';
import { storedWorktreePath } from '../runs/worktree-filter.ts';
import { inTurns } from './in-turns.ts';
import { startWarnings } from './start-warnings.ts';
import { Tasks } from './tasks.ts';

export type WorkflowRequest = CreateWorkflow & { made_from?: string };

/** The look at a workflow's origin and profile that it takes to set it going. Only `Decisions` asks for it. */
@Injectable()
export class WorkflowStarter {
  constructor(
    private readonly workflows: Workflows,
    private readonly preparer: RunPreparer,
    private readonly origins: Origins,
    private readonly tasks: Tasks,
  ) {}

  /** `issue` is given where the request comes from the issue itself, whatever the profile's tracker. */
  async create(
    request: WorkflowRequest,
    caller: Caller,
    alongside: Alongside,
    issue?: TrackedIssue,
  ): Promise<WorkflowCreated> {
    const { origin, run, ...prepared } = await this.preparer.prepare(request, caller);
    const { columns, base, worktree } = origin;
    const { profile, by } = run;
    if (profile.deliver === 'pull-request') await this.origins.requirePullRequests(origin);
    // A tracker comes before the plan's title, so that a pull request is linked to its issue.
    const task_title = request.task_title ?? (profile.tracker === 'none' ? request.plan?.title : null);
    const task = await (issue
      ? this.tasks.ofIssue(issue, request.task_description ?? '', columns.repository)
      : this.tasks.of({ ...request, task_title }, profile, origin));

    const id = await this.workflows.create(
      {
        ...run,
        ...task,
        issue_id: request.issue_id,
        worktree_name: request.worktree_name || columns.worktree_name,
        made_from: request.made_from,
      },
      firstCommand(request, base, by),
      alongside,
    );
    const warnings = [...startWarnings(worktree, profile), ...prepared.warnings];
    return { id, status: 'pending', message: `Workflow created for issue ${request.issue_id}`, warnings };
  }

  async baseOf(workflow: WorkflowRow): Promise<Base> {
    return workflow.state.base ?? (await this.origins.inspect(workflow)).base;
  }

  /** A plan can wait for weeks, so its worktree is looked for before the work is paid. */
  async requireWorktree({ id, status, worktree_path }: WorkflowRow): Promise<void> {
    if (status === 'blocked' && worktree_path && !(await isWorktreeRoot(worktree_path))) {
      throw new AmeliaError(
        'INVALID_WORKTREE',
        `The worktree ${JSON.stringify(worktree_path)} is gone, so nothing could be delivered. Put it back, or run: amelia cancel ${id}`,
        { worktree_path },
      );
    }
  }

  /** Oldest first, but repositories take turns, so that one does not get all the room that there is. */
  async queued({ worktree_path, repository }: StartBatch): Promise<string[]> {
    const filter = {
      statuses: ['pending' as const],
      worktreePath: await storedWorktreePath(worktree_path),
      repository: repository ?? undefined,
    };
    const oldestFirst = (await this.workflows.list(filter)).reverse();
    return inTurns(oldestFirst, (one) => one.repository ?? one.worktree_path).map(({ id }) => id);
  }
}

function firstCommand({ start, plan_now, plan }: CreateWorkflow, base: Base, by: string): Command | null {
  if (plan) return { type: 'give_plan', base, plan: planDraftSchema.parse(plan), start, by };
  if (start) return { type: 'start', base, by };
  return plan_now ? { type: 'plan', base } : null;
}
