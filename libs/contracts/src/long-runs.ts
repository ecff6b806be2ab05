import { z } from 'zod';
import { gitObjectIdSchema } from './git-object.ts';
import { LIMITS } from './limits.ts';
import { modelSchema } from './setting-values.ts';
import { textSchema } from './text.ts';
import { pullRequestSchema } from './tracker.ts';

/** The runs whose agent changes files that are delivered, with no plan for anyone to approve. */
export const LONG_RUN_KINDS = ['agent', 'chat'] as const;
export type LongRunKind = (typeof LONG_RUN_KINDS)[number];

export function isLongRun<Run extends { kind: string }>(run: Run): run is Run & { kind: LongRunKind } {
  return LONG_RUN_KINDS.some((kind) => kind === run.kind);
}

const chosenModelSchema = modelSchema
  .nullish()
  .describe("In place of the profile's model for the role agent, with the same driver");

export const agentRequestSchema = z.object({
  task: textSchema(LIMITS.descriptionChars).trim().min(1, 'say what the agent is to do'),
  model: chosenModelSchema,
  report: z.boolean().optional().describe('False leaves out the report that follows its end'),
});

export const chatRequestSchema = z.object({
  message: textSchema(LIMITS.descriptionChars).trim().min(1, 'say something to begin with'),
  model: chosenModelSchema,
});

export const deliveredWorkSchema = z.object({
  branch: z.string().nullable().describe('Null when the change went into the worktree'),
  commit: gitObjectIdSchema.nullable(),
  pull_request: pullRequestSchema.nullable(),
});
export type DeliveredWork = z.infer<typeof deliveredWorkSchema>;

/** What an autonomous run or a chat ends in. */
export const workResultSchema = z.object({
  summary: z.string().describe("The main agent's last words, in Markdown"),
  tree: gitObjectIdSchema.describe('The files as it left them'),
  delivery: deliveredWorkSchema.nullable().describe('Null if there was no change to deliver'),
});
export type WorkResult = z.infer<typeof workResultSchema>;
