import { z } from 'zod';
import { earlierRunSchema } from './earlier-run.ts';
import { gitObjectIdSchema } from './git-object.ts';
import { agentRequestSchema } from './long-runs.ts';
import { runOptionsSchema } from './run-options.ts';

/** Asks for an autonomous run that goes on where a finished one ended, and in the same place. */
export const nextRunSchema = runOptionsSchema
  .pick({ profile: true, budget_usd: true })
  .extend(agentRequestSchema.shape);
export type NextRun = z.infer<typeof nextRunSchema>;

/** The part of an autonomous run's input that makes it a follow-up. */
export const followingSchema = z.object({
  follows: z
    .guid("give a run's id")
    .optional()
    .describe('A run that has ended, in the same worktree or repository, whose files to go on with'),
  earlier: earlierRunSchema
    .extend({
      in_worktree: gitObjectIdSchema.nullable().describe('Work that has gone into the worktree already'),
    })
    .optional()
    .describe('Set by the server: what is taken over from that run'),
});
export type Following = z.infer<typeof followingSchema>;
