import {
  ACTIVE_STATUSES,
  type ActionDone,
  actionDoneSchema,
  AmeliaError,
  type AnyRunDetail,
  eventPageSchema,
  issueIdSchema,
  type Status,
  type WorkflowDetail,
  workflowDetailSchema,
  type WorkflowEvent,
  workflowListSchema,
  type WorkflowSummary,
} from '@amelia/contracts';
import { findOrigin, findWorktreeRoot } from '@amelia/workspace';
import type { Command } from 'commander';
import { z } from 'zod';
import { contextOf } from '../context.ts';
import { ApiClient, type Query } from './api-client.ts';
import { candidatesAmong, likeliestFirst, onlyOne } from './choice.ts';
import { RunClient } from './run-client.ts';

const RECENT_WORKFLOWS = 100;

export type Action =
  'start' | 'approve' | 'reject' | 'answer' | 'allow' | 'cancel' | 'resume' | 'take' | 'pause' | 'continue';

export class WorkflowClient {
  constructor(readonly api: ApiClient) {}

  static for(command: Command): WorkflowClient {
    return new WorkflowClient(ApiClient.for(contextOf(command)));
  }

  detail(id: string): Promise<WorkflowDetail> {
    return this.api.get(workflowDetailSchema, `/workflows/${id}`);
  }

  /** For the commands that take the id of any run. */
  async anyRun(id: string): Promise<AnyRunDetail> {
    try {
      return await this.detail(id);
    } catch (error) {
      if (!(error instanceof AmeliaError) || error.code !== 'NOT_FOUND') throw error;
      return new RunClient(this.api).detail(id).catch(() => Promise.reject(error));
    }
  }

  act(id: string, action: Action, body: object = {}): Promise<ActionDone> {
    return this.api.send(actionDoneSchema, 'POST', `/workflows/${id}/${action}`, body);
  }

  async active(filter: Query = {}): Promise<WorkflowSummary[]> {
    const workflows: WorkflowSummary[] = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page = await this.api.get(workflowListSchema, '/workflows/active', { ...filter, cursor });
      workflows.push(...page.workflows);
      cursor = page.cursor;
    }
    return workflows;
  }

  async *events(id: string): AsyncGenerator<WorkflowEvent> {
    for (let since: string | undefined = '0'; since;) {
      const { events, has_more }: z.infer<typeof eventPageSchema> = await this.api.get(
        eventPageSchema,
        `/workflows/${id}/events`,
        { since },
      );
      yield* events;
      since = has_more ? events.at(-1)?.id : undefined;
    }
  }

  /** Those of this worktree and of its origin, or if there are none, all hosted ones. Likeliest first. */
  async here(issue_id?: string): Promise<WorkflowSummary[]> {
    if (issue_id && !issueIdSchema.safeParse(issue_id).success) return [];
    const [worktree, repository] = await Promise.all([
      findWorktreeRoot(process.cwd()),
      findOrigin(process.cwd()),
    ]).catch(() => [null, null]);
    const near = await Promise.all([
      worktree ? this.#activeAndRecent({ issue_id, worktree }) : [],
      repository ? this.#activeAndRecent({ issue_id, repository }) : [],
    ]).then((lists) => lists.flat());
    const found = near.length > 0 ? near : await this.#activeAndRecent({ issue_id, hosted: 'true' });
    // The server ignores case, which matters only where two ids differ in nothing else.
    const exact = found.filter((one) => one.issue_id === issue_id);
    return (exact.some(({ status }) => ACTIVE_STATUSES.includes(status)) ? exact : found).sort(
      likeliestFirst,
    );
  }

  /** The workflow that a person means: by its id, by its issue, or the only likely one. */
  async choose(name: string | undefined, preferred: readonly Status[] = []): Promise<string> {
    if (name && z.guid().safeParse(name).success) return name;
    return onlyOne(candidatesAmong(await this.here(name), preferred), name);
  }

  async #activeAndRecent(filter: Query): Promise<WorkflowSummary[]> {
    const recent = await this.api.get(workflowListSchema, '/workflows', {
      ...filter,
      limit: RECENT_WORKFLOWS,
    });
    const active = recent.cursor === null ? [] : await this.active(filter);
    return [...new Map([...recent.workflows, ...active].map((one) => [one.id, one])).values()];
  }
}
