import { z } from 'zod';
import { oracleQuestionSchema } from './consulting.ts';
import { earlierRunSchema } from './earlier-run.ts';
import { gitObjectIdSchema } from './git-object.ts';
import { planDraftSchema, planSchema } from './plan.ts';
import { checkResultSchema, reviewSchema } from './review.ts';
import { roleSchema } from './role.ts';
import { feedbackPointSchema } from './tracker.ts';

/** Each is a tree, or null for the files of the base commit. */
const startingFiles = {
  /** The files to start from. */
  tree: gitObjectIdSchema.nullable(),
  /** The files that the change is measured against: the checkout's HEAD. */
  head_tree: gitObjectIdSchema.nullable(),
};
export type StartingFiles = z.infer<z.ZodObject<typeof startingFiles>>;

const planningSchema = z.object({
  kind: z.literal('plan'),
  /** The plan that this one replaces, if any. */
  previous: planDraftSchema.nullable(),
  /** What people said in rejecting earlier plans, oldest first. */
  feedback: z.array(z.string()),
  /** What the validator found wrong with `previous`. */
  problems: z.array(z.string()),
});
export type PlanningAssignment = z.infer<typeof planningSchema>;

const taskWork = {
  plan: planSchema,
  task_index: z.int().min(0),
  round: z.int().min(1),
  /** What the Developer reported of each earlier task. */
  done: z.array(z.string()),
  ...startingFiles,
  /** The verdict on the previous round of this task, if there was one. */
  last_review: reviewSchema.nullable(),
  /** What people said in rejecting changes to protected paths, oldest first. */
  objections: z.array(z.string()).optional(),
  /** The base is a pull request's head, and the plan is the feedback on it. */
  follow_up: z.boolean().optional(),
  /** Present where tasks run side by side: the numbers of the earlier ones whose work is not in these files. */
  lacks: z.array(z.int()).optional(),
};

const developmentSchema = z.object({
  kind: z.literal('develop'),
  ...taskWork,
  last_checks: z.array(checkResultSchema),
});
export type DevelopmentAssignment = z.infer<typeof developmentSchema>;

const reviewingSchema = z.object({
  kind: z.literal('review'),
  ...taskWork,
  developer_summary: z.string(),
  /** The last task's review covers the whole change, and the test command must pass. */
  final: z.boolean(),
});
export type ReviewAssignment = z.infer<typeof reviewingSchema>;

const partReviewingSchema = z.object({
  kind: z.literal('review_part'),
  part: z.int().min(1),
  /** Where in the diff this part begins. The runner ends it where its model's window requires. */
  offset: z.int().min(0),
  ...startingFiles,
});
export type PartReviewAssignment = z.infer<typeof partReviewingSchema>;

const evaluatingSchema = z.object({
  kind: z.literal('evaluate'),
  /** The plan that the pull request carries out, and the commit that it was made for. */
  plan: planDraftSchema,
  planned_on: gitObjectIdSchema,
  points: z.array(feedbackPointSchema),
});
export type EvaluationAssignment = z.infer<typeof evaluatingSchema>;

const consultingSchema = oracleQuestionSchema.extend({
  kind: z.literal('consult'),
  /** The role of the agent that asks, or null for a person. */
  asker: roleSchema.nullable(),
  ...startingFiles,
});
export type ConsultationAssignment = z.infer<typeof consultingSchema>;

const brainstormingSchema = z.object({ kind: z.literal('brainstorm'), topic: z.string() });
export type BrainstormAssignment = z.infer<typeof brainstormingSchema>;

const workingSchema = z.object({
  kind: z.literal('work'),
  /** In a chat, the first message. */
  task: z.string(),
  /** A reply ends a turn, with the outcome `idle`, and not the job. */
  chat: z.boolean(),
  earlier: earlierRunSchema.optional(),
  ...startingFiles,
});
export type WorkAssignment = z.infer<typeof workingSchema>;

const critiquingSchema = z.object({
  kind: z.literal('critique'),
  /** How many the run had that it is about. Only those can be cited. */
  steps: z.int().min(0),
  ...startingFiles,
});
export type CritiqueAssignment = z.infer<typeof critiquingSchema>;

const accompanyingSchema = z.object({
  kind: z.literal('accompany'),
  message: z.string(),
  ...startingFiles,
});
export type CompanionAssignment = z.infer<typeof accompanyingSchema>;

export const assignmentSchema = z.discriminatedUnion('kind', [
  planningSchema,
  developmentSchema,
  reviewingSchema,
  partReviewingSchema,
  evaluatingSchema,
  consultingSchema,
  brainstormingSchema,
  workingSchema,
  critiquingSchema,
  accompanyingSchema,
]);
export type Assignment = z.infer<typeof assignmentSchema>;

/** An assignment that names none starts from the base commit. */
export function startingFilesOf(assignment: Assignment): StartingFiles {
  const { tree, head_tree } = 'tree' in assignment ? assignment : { tree: null, head_tree: null };
  return { tree, head_tree };
}
