import { z } from 'zod';
import { agentNameSchema } from './agent-name.ts';
import { agentStatusSchema } from './agent-tree.ts';
import { planTaskMarkSchema } from './steps.ts';
import { tokenUsageSchema } from './usage.ts';

export const runAgentSchema = z.object({
  id: agentNameSchema.describe('`main`, or the name that it was spawned with. Unique within its job'),
  job_id: z.uuid(),
  role: z.string().describe('Of its job'),
  plan_task: planTaskMarkSchema,
  parent: agentNameSchema.nullable().describe("Null for a job's main agent"),
  depth: z.int().min(0),
  task: z.string().nullable().describe('What its parent asked of it. Null for a main agent'),
  status: z
    .enum([...agentStatusSchema.options, 'stopped'])
    .describe(
      '`waiting` for a message or a child; `stopped` until the run goes on, after a pause or a failure',
    ),
  result: z.string().nullable().describe('What a sub-agent told its parent in the end, or why it failed'),
  steps: z.int().min(0),
  started_at: z.iso.datetime(),
  ended_at: z.iso.datetime().nullable().describe('Of a sub-agent'),
  token_usage: tokenUsageSchema.nullable().describe("Of its own calls, without its children's"),
});
export type RunAgent = z.infer<typeof runAgentSchema>;

export const runAgentListSchema = z.object({
  agents: z.array(runAgentSchema).describe('Job by job, each agent followed by those below it'),
});
export type RunAgentList = z.infer<typeof runAgentListSchema>;
