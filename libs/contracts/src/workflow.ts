import { z } from 'zod';
import { budgetStopSchema } from './budget.ts';
import { workflowEventSchema } from './events.ts';
import { followUpSchema } from './follow-up.ts';
import { gitObjectIdSchema } from './git-object.ts';
import { personSchema } from './person.ts';
import { planSchema } from './plan.ts';
import { questionSchema } from './question.ts';
import { checkResultSchema, reviewSchema } from './review.ts';
import { pauseSchema, sentMessageSchema } from './steering.ts';
import { forkOriginSchema } from './steps.ts';
import { issueLinkSchema, pullRequestSchema } from './tracker.ts';
import { runTotalsSchema, tokenUsageSchema, usdSchema } from './usage.ts';

export const statusSchema = z.enum(['pending', 'in_progress', 'blocked', 'completed', 'failed', 'cancelled']);
export type Status = z.infer<typeof statusSchema>;

export const ACTIVE_STATUSES: readonly Status[] = ['pending', 'in_progress', 'blocked'];

export const stageSchema = z.enum([
  'pending',
  'planning',
  'validating',
  'awaiting_approval',
  'awaiting_answer',
  'evaluating',
  'developing',
  'testing',
  'reviewing',
  'delivering',
  'awaiting_second_approval',
  'paused',
  'completed',
  'failed',
  'cancelled',
]);
export type Stage = z.infer<typeof stageSchema>;

/** The commit that a plan is made for, and the branch that had it then. */
export const baseSchema = z.object({ commit: gitObjectIdSchema, branch: z.string().nullable() });
export type Base = z.infer<typeof baseSchema>;

export const approvalSchema = z.object({ plan_version: z.int(), by: z.string(), at: z.iso.datetime() });
export type Approval = z.infer<typeof approvalSchema>;

/** Work that touches protected paths, and is not pushed until a person allows it. */
export const protectedChangeSchema = z.object({
  tree: gitObjectIdSchema.describe('Names this very change. Give it to allow'),
  paths: z.array(z.string()).describe('The first of the protected paths that any of its commits touches'),
  path_count: z.int(),
  allowed: z.object({ by: z.string(), at: z.iso.datetime() }).nullable(),
});
export type ProtectedChange = z.infer<typeof protectedChangeSchema>;

export const taskActivitySchema = z.enum([
  'developing',
  'testing',
  'reviewing',
  'awaiting_merge',
  'merging',
  'awaiting_answer',
  'paused',
  'failed',
]);
export type TaskActivity = z.infer<typeof taskActivitySchema>;

export const taskProgressSchema = z.object({
  title: z.string(),
  status: z.enum(['waiting', 'active', 'done']),
  activity: taskActivitySchema
    .optional()
    .describe('Only of an active task that runs side by side with others'),
  round: z.int().describe('0 until the task begins'),
  summary: z.string().describe("The Developer's last report"),
  checks: z.array(checkResultSchema),
  review: reviewSchema.nullable(),
});
export type TaskProgress = z.infer<typeof taskProgressSchema>;

export const workflowResultSchema = z.object({
  branch: z.string().nullable().describe('Null when the change went into the worktree'),
  commit: gitObjectIdSchema.nullable(),
  tree: gitObjectIdSchema,
  empty: z.boolean().describe('No file differs from the base commit'),
  tests: z
    .enum(['passed', 'failed', 'untested'])
    .describe('Only unfinished work can have failed its last tests'),
  reviewed: z.boolean().describe('False for work that a person took from a failed workflow'),
});
export type WorkflowResult = z.infer<typeof workflowResultSchema>;

/** What lists show of a run of any kind. */
export const runOutlineSchema = z.object({
  id: z.uuid(),
  worktree_path: z.string().nullable().describe('Null for a hosted run'),
  worktree_name: z.string().describe("By default the worktree's folder, or the repository's owner/name"),
  repository: z.string().nullable().describe('Null for a run on a worktree'),
  base_branch: z.string().nullable().describe('As it was asked for; `base` has the one that was taken'),
  profile: z.string(),
  status: statusSchema,
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
  started_at: z.iso.datetime().nullable(),
  completed_at: z.iso.datetime().nullable(),
  totals: runTotalsSchema.optional(),
});
export type RunOutline = z.infer<typeof runOutlineSchema>;

export const workflowSummarySchema = runOutlineSchema.extend({
  issue_id: z.string(),
  task_title: z.string(),
  stage: stageSchema,
  branch: z.string().nullable(),
});
export type WorkflowSummary = z.infer<typeof workflowSummarySchema>;

/** Where a run of any kind stands. */
export const runStandingSchema = z.object({
  requester: personSchema.nullable().describe('Null for a workflow from before this was recorded'),
  failure_reason: z.string().nullable(),
  base: baseSchema.nullable(),
  question: questionSchema.nullable().describe('The one that is waiting for an answer'),
  questions: z.array(questionSchema),
  messages: z.array(sentMessageSchema).default([]).describe('What people sent to its agents, oldest first'),
  pause: pauseSchema.nullable().default(null).describe('Until the stage is paused, it is only asked for'),
  forked_from: forkOriginSchema.nullable().default(null),
  made_from: z.uuid().nullable().default(null).describe('The run whose result it was given as its task'),
  record_removed_at: z.iso
    .datetime()
    .nullable()
    .default(null)
    .describe('When its transcript and files were removed, for their age'),
  token_usage: tokenUsageSchema.nullable(),
  budget_usd: usdSchema.nullable().default(null).describe('The most that it may cost'),
  budget_stop: budgetStopSchema
    .nullable()
    .default(null)
    .describe('Set while it is failed because of a budget'),
  recent_events: z.array(workflowEventSchema),
});
export type RunStanding = z.infer<typeof runStandingSchema>;

export const workflowDetailSchema = workflowSummarySchema.extend({
  ...runStandingSchema.shape,
  task_description: z.string(),
  issue: issueLinkSchema.nullable().describe('Null where the task was given in words'),
  taking: z.boolean().default(false).describe("A failed workflow's work is being put on a branch"),
  plan: planSchema.extend({ markdown: z.string() }).nullable(),
  approval: approvalSchema.nullable(),
  progress: z.array(taskProgressSchema).describe('One entry for each task of the approved plan'),
  result: workflowResultSchema.nullable(),
  protected_change: protectedChangeSchema.nullable(),
  follow_up: followUpSchema.nullable(),
  pull_request: pullRequestSchema.nullable(),
  pull_request_url: z.string().nullable(),
});
export type WorkflowDetail = z.infer<typeof workflowDetailSchema>;
