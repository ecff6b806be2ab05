import {
  type ActiveQuery,
  followUpSchema,
  protectedChangeSchema,
  type Status,
  type WorkflowDetail,
  type WorkflowList,
  type WorkflowSummary,
} from '@amelia/contracts';
import { type ListedWorkflow, Workflows } from '@amelia/store';
import { planMarkdown, progressOf } from '@amelia/workflow';
import { Injectable } from '@nestjs/common';
import { outlineOf, RunReader } from '../runs/run-reader.ts';
import { storedWorktreePath } from '../runs/worktree-filter.ts';

@Injectable()
export class WorkflowReader {
  constructor(
    private readonly workflows: Workflows,
    private readonly runs: RunReader,
  ) {}

  async list(
    statuses: readonly Status[] | undefined,
    { worktree, repository, hosted, issue_id: issueId, search, max_total, limit, cursor }: ActiveQuery,
  ): Promise<WorkflowList> {
    const filter = {
      statuses,
      repository,
      hosted,
      issueId,
      search,
      worktreePath: await storedWorktreePath(worktree),
    };
    const rows = await this.workflows.list(filter, { limit: limit + 1, before: cursor });
    const page = rows.slice(0, limit);
    const has_more = rows.length > limit;
    // Counting would repeat the search.
    const isWhole = !cursor && !has_more;
    return {
      workflows: page.map(workflowSummaryOf),
      total: isWhole
        ? Math.min(page.length, max_total ?? Infinity)
        : await this.workflows.count(filter, max_total),
      cursor: has_more ? (page.at(-1)?.number ?? null) : null,
      has_more,
    };
  }

  async detail(id: string): Promise<WorkflowDetail> {
    const workflow = await this.workflows.get(id);
    const { plan, approval, result, pull_request, protected_change, follow_up } = workflow.state;
    return {
      ...workflowSummaryOf(workflow),
      ...(await this.runs.standing(workflow)),
      task_description: workflow.description,
      issue: workflow.issue,
      taking: workflow.state.taking,
      plan: plan && { ...plan, markdown: planMarkdown(plan) },
      approval,
      progress: progressOf(workflow.state),
      result,
      // The schemas leave out what only the state machine needs.
      protected_change: protected_change && protectedChangeSchema.parse(protected_change),
      follow_up: follow_up && followUpSchema.parse(follow_up),
      pull_request,
      pull_request_url: pull_request?.url ?? null,
    };
  }
}

export function workflowSummaryOf(workflow: ListedWorkflow): WorkflowSummary {
  const { issue_id, title, stage, branch } = workflow;
  return { ...outlineOf(workflow), issue_id, task_title: title, stage, branch };
}
