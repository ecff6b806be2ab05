import { z } from 'zod';
import { LIMITS } from './limits.ts';

export const planTaskSchema = z.object({
  title: z.string().describe('One line, fit to be a commit subject'),
  description: z.string().describe('What to change and why, and how to tell that it is done'),
  files: z.array(z.string()).describe('Paths to create or change, relative to the repository root'),
  verify: z.string().nullish().describe('A shell command that exits 0 once this task is done'),
  depends_on: z
    .array(z.int())
    .nullish()
    .describe('The numbers, from 1, of the earlier tasks that it needs. If left out, it needs them all'),
});
export type PlanTask = z.infer<typeof planTaskSchema>;

/** As in "task 1" or "tasks 1, 3". */
export function namedTasks(numbers: readonly number[]): string {
  return `${numbers.length === 1 ? 'task' : 'tasks'} ${numbers.join(', ')}`;
}

/** What follows "Depends on", or null for a task that does not say. */
export function statedDependencies({ depends_on }: PlanTask): string | null {
  if (!depends_on) return null;
  return depends_on.length === 0 ? 'no other task' : namedTasks(depends_on);
}

/** The shape of a plan. Whether it is a good one is for the validator in libs/workflow to say. */
export const planDraftSchema = z.object({
  goal: z.string().describe('The outcome in a few sentences, with any assumption that you made'),
  tasks: z.array(planTaskSchema),
  sources: z
    .array(z.string())
    .max(LIMITS.planSources)
    .optional()
    .describe(
      'The passages of the knowledge library that the plan relies on, each as its "Source:" line has it',
    ),
});
export type PlanDraft = z.infer<typeof planDraftSchema>;

export const planSchema = planDraftSchema.extend({ version: z.int().min(1) });
export type Plan = z.infer<typeof planSchema>;
