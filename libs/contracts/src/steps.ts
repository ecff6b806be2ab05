import { z } from 'zod';
import { agentMarkSchema } from './agent-mark.ts';
import { gitObjectIdSchema } from './git-object.ts';
import { journalEntrySchema } from './journal.ts';

export const stepNumberSchema = z
  .int32('give the number of a step')
  .min(1, 'count steps from 1')
  .describe("A reply of a model and what its calls did. Counted from 1, through all of a run's jobs");

export const stepParameterSchema = z.coerce.number('give the number of a step').pipe(stepNumberSchema);

export const planTaskMarkSchema = z
  .int()
  .min(1)
  .optional()
  .describe('The task of the plan that its job develops or reviews, from 1');

export const stepSummarySchema = z.object({
  step: stepNumberSchema,
  job_id: z.uuid(),
  role: z.string(),
  plan_task: planTaskMarkSchema,
  agent_id: agentMarkSchema,
  model: z.string(),
  at: z.iso.datetime(),
  summary: z.string().describe('One line: its calls, or else its text'),
  copied: z.boolean().describe('This run is a fork, and took the step over'),
});
export type StepSummary = z.infer<typeof stepSummarySchema>;

export const stepsQuerySchema = z.object({
  from: stepParameterSchema.default(1),
  limit: z.coerce.number().int().min(1).max(200).default(100),
});
export type StepsQuery = z.infer<typeof stepsQuerySchema>;

export const stepListSchema = z.object({ steps: z.array(stepSummarySchema), total: z.int() });
export type StepList = z.infer<typeof stepListSchema>;

export const stepDetailSchema = stepSummarySchema.extend({
  total: z.int().describe('How many steps the run has'),
  position: z.int().describe("Of the reply, in its job's journal"),
  entries: z
    .array(journalEntrySchema)
    .describe('The reply and what answered it, as the model was shown them'),
  tree: gitObjectIdSchema.nullable().describe("The run's work after this step. Null until there is any"),
});
export type StepDetail = z.infer<typeof stepDetailSchema>;

export const forkOriginSchema = z.object({ workflow_id: z.uuid(), step: stepNumberSchema });
export type ForkOrigin = z.infer<typeof forkOriginSchema>;
