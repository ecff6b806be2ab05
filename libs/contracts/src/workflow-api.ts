import { z } from 'zod';
import { agentNameSchema } from './agent-name.ts';
import { gitObjectIdSchema } from './git-object.ts';
import { journalEntrySchema } from './journal.ts';
import { LIMITS } from './limits.ts';
import { planDraftSchema } from './plan.ts';
import { repositorySchema } from './repository.ts';
import { pathSchema, runBudgetSchema, runOptionsSchema, withOneOrigin } from './run-options.ts';
import { modelSchema } from './setting-values.ts';
import { stepNumberSchema } from './steps.ts';
import { issueIdSchema, taskRequestSchema } from './task-request.ts';
import { textSchema } from './text.ts';
import { usdSchema } from './usage.ts';
import { statusSchema, workflowSummarySchema } from './workflow.ts';

/** Who is acting, percent-encoded. The caller says so itself; it is a record, not a sign-in. */
export const ACTOR_HEADER = 'x-amelia-actor';

const givenPlanSchema = planDraftSchema.extend({
  title: textSchema(LIMITS.titleChars)
    .nullish()
    .describe('Of the task, where neither task_title nor a tracker gives one'),
});

const newWorkflowSchema = runOptionsSchema.extend({
  ...taskRequestSchema.shape,
  worktree_name: textSchema(LIMITS.titleChars).nullish(),
  start: z.boolean().default(true),
  plan_now: z.boolean().default(false),
  plan: givenPlanSchema.nullish().describe('It goes through the validator to approval, with no Architect'),
});

export const createWorkflowSchema = withOneOrigin(newWorkflowSchema);
export type CreateWorkflow = z.infer<typeof createWorkflowSchema>;

export const workflowCreatedSchema = z.object({
  id: z.uuid(),
  status: z.literal('pending').describe('Every workflow is created pending, and may start at once'),
  message: z.string(),
  warnings: z.array(z.string()),
});
export type WorkflowCreated = z.infer<typeof workflowCreatedSchema>;

const cursorSchema = z.string().regex(/^\d{1,18}$/, 'give the cursor of the previous page');

export const listQuerySchema = z.object({
  status: statusSchema.optional(),
  worktree: pathSchema.optional(),
  repository: repositorySchema.optional(),
  hosted: z.stringbool().optional().describe('Whether they have a repository in place of a worktree'),
  issue_id: issueIdSchema.optional(),
  search: textSchema(LIMITS.searchChars)
    .optional()
    .describe("Words that must each occur in the issue's id, the title or the worktree's name"),
  max_total: z.coerce.number().pipe(z.int32().min(1)).optional().describe('Stop counting `total` here'),
  limit: z.coerce.number().int().min(1).max(100).default(20),
  cursor: cursorSchema.optional(),
});
export type ListQuery = z.infer<typeof listQuerySchema>;

export const activeQuerySchema = listQuerySchema
  .omit({ status: true })
  .extend({ limit: z.coerce.number().int().min(1).max(1_000).default(1_000) });
export type ActiveQuery = z.infer<typeof activeQuerySchema>;

export const workflowListSchema = z.object({
  workflows: z.array(workflowSummarySchema),
  total: z.int(),
  cursor: z.string().nullable(),
  has_more: z.boolean(),
});
export type WorkflowList = z.infer<typeof workflowListSchema>;

const planVersionSchema = z.int().min(1).nullish().describe('Refuse unless this is the plan that is waiting');

export const approveSchema = z.object({ plan_version: planVersionSchema }).default({});
export type Approve = z.infer<typeof approveSchema>;

export const rejectSchema = z
  .object({
    feedback: textSchema(LIMITS.feedbackChars).trim().min(1, 'say what should change'),
    plan_version: planVersionSchema,
    tree: gitObjectIdSchema.nullish().describe('Refuse unless this is the protected change that is waiting'),
  })
  .refine(({ plan_version, tree }) => !(plan_version && tree), {
    path: ['tree'],
    error: 'give this or plan_version, not both',
  });
export type Reject = z.infer<typeof rejectSchema>;

export const answerSchema = z.object({
  answer: textSchema(LIMITS.feedbackChars).trim().min(1, 'give the answer'),
  question: z.int().min(1).nullish().describe('Refuse unless the question with this number is waiting'),
});
export type Answer = z.infer<typeof answerSchema>;

export const steerSchema = z.object({
  message: textSchema(LIMITS.messageChars).trim().min(1, 'say what the agent should know'),
  agent: agentNameSchema.nullish().describe('The sub-agent that it is for. By default the main agent'),
  id: z.guid().nullish().describe('Make one up, so that a repeated request sends nothing twice'),
});
export type Steer = z.infer<typeof steerSchema>;

export const forkSchema = z.object({
  step: stepNumberSchema.describe('The last step that the fork takes over'),
  model: modelSchema.nullish().describe("Another model for that step's role"),
  profile: textSchema(LIMITS.titleChars).nullish().describe("By default the workflow's own, as it is now"),
  budget_usd: usdSchema
    .nullish()
    .describe("For the fork's own calls. By default the workflow's own, or else the profile's"),
  message: steerSchema.shape.message.nullish().describe('For the agent, before its next step'),
});
export type Fork = z.infer<typeof forkSchema>;

export const allowSchema = z.object({
  tree: gitObjectIdSchema.describe("The tree of the run's protected_change"),
});
export type Allow = z.infer<typeof allowSchema>;

export const resumeSchema = z.object({ budget_usd: runBudgetSchema }).default({});
export type Resume = z.infer<typeof resumeSchema>;

export const actionDoneSchema = z.object({
  status: z.enum([
    'approved',
    'rejected',
    'cancelled',
    'started',
    'resumed',
    'taking',
    'dismissed',
    'answered',
    'allowed',
    'pausing',
    'continued',
    'finished',
  ]),
  workflow_id: z.uuid(),
});
export type ActionDone = z.infer<typeof actionDoneSchema>;

export const startBatchSchema = z
  .object({
    workflow_ids: z.array(z.string().max(100)).max(LIMITS.batchWorkflows).nullish(),
    worktree_path: pathSchema.nullish(),
    repository: repositorySchema.nullish(),
  })
  .default({});
export type StartBatch = z.infer<typeof startBatchSchema>;

export const batchStartedSchema = z.object({
  started: z.array(z.uuid()),
  errors: z.record(z.string(), z.string()),
});
export type BatchStarted = z.infer<typeof batchStartedSchema>;

export const jobListSchema = z.object({
  jobs: z.array(
    z.object({
      id: z.uuid(),
      role: z.string(),
      status: z.enum(['queued', 'running', 'waiting', 'done', 'failed', 'cancelled']),
      created_at: z.iso.datetime(),
      task: z.int().nullable().describe('From 1. Null for a job that is about no one task'),
      round: z.int().nullable(),
      journal_length: z.int(),
    }),
  ),
});
export type JobList = z.infer<typeof jobListSchema>;
export type JobSummary = JobList['jobs'][number];

export const journalQuerySchema = z.object({
  from: z.coerce.number().pipe(z.int32().min(0)).default(0),
});
export type JournalQuery = z.infer<typeof journalQuerySchema>;

export const journalPageSchema = z.object({
  entries: z.array(journalEntrySchema).describe('Empty at the end'),
  next: z.int().describe('The `from` of the next page'),
});
export type JournalPage = z.infer<typeof journalPageSchema>;
