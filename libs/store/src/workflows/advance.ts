import { decide, type Input, statusOf } from '@amelia/workflow';
import type { EntityManager } from 'typeorm';
import { insertEvents } from '../record/events.ts';
import { findRun, type Locking, RunNotFound } from '../runs/any-run.ts';
import { applyToJobs, columnsAfter, refusalError } from '../runs/transitions.ts';
import { newsOf } from '../threads/news.ts';
import { owe, oweRefusedRequests } from '../threads/owe.ts';
import { admit } from './admission.ts';
import { pullRequestKey, WorkflowRow } from './entities.ts';
import { keepReplacedPlan } from './replaced-plans.ts';

export async function existingWorkflow(
  manager: EntityManager,
  id: string,
  locking: Locking,
): Promise<WorkflowRow> {
  const workflow = await findRun(manager, WorkflowRow, id, locking);
  if (workflow) return workflow;
  throw new RunNotFound(id);
}

export function transitionOf(
  { state, profile }: WorkflowRow,
  input: Input,
  now: Date,
): ReturnType<typeof decide> {
  return decide(state, input, {
    maxReviewRounds: profile.max_review_rounds,
    hasTestCommand: profile.test_command !== null,
    now,
  });
}

/**
 * Writes one transition of a locked workflow: its state, the next job, what the outside is to hear, and its events.
 * Events come last, since their lock is the one that every other writer waits for.
 */
export async function advance(manager: EntityManager, workflow: WorkflowRow, input: Input): Promise<void> {
  const now = new Date();
  const next = transitionOf(workflow, input, now);
  if ('refused' in next)
    throw refusalError(workflow, next, input.type === 'start' ? 'WORKFLOW_CONFLICT' : undefined);

  const { state } = next;
  const { pull_request: pull, follow_up: followUp } = state;
  const status = statusOf(state);
  await admit(manager, workflow, status);
  await manager.update(WorkflowRow, workflow.id, {
    ...columnsAfter(workflow, state, status, now),
    state,
    stage: state.stage,
    branch: state.result?.branch ?? null,
    dismissed: state.failure?.dismissed ?? false,
    pull_request_key: pull && pullRequestKey(pull.repository_id, pull.number),
    follows: followUp?.follows ?? null,
    round: followUp?.round ?? null,
    point_ids: followUp?.points.map(({ id }) => id) ?? null,
    updated_at: input.type === 'announce' ? workflow.updated_at : now,
    started_at: workflow.started_at ?? (state.started ? now : null),
  });
  const { plan: earlier } = workflow.state;
  if (earlier && earlier.version !== state.plan?.version)
    await keepReplacedPlan(manager, workflow.id, earlier);
  await applyToJobs(manager, workflow, next);
  if (input.type === 'announce') await oweRefusedRequests(manager, [workflow.id]);
  else await owe(manager, workflow.id, newsOf({ before: workflow, state, events: next.events, at: now }));
  await insertEvents(manager, workflow.id, next.events);
}
