import { z } from 'zod';
import { assignmentSchema } from './assignment.ts';
import { skillSchema } from './briefing.ts';
import { cliSpecSchema } from './cli-agent.ts';
import { adviceSchema, designSchema, oracleQuestionSchema } from './consulting.ts';
import { evaluationSchema } from './follow-up.ts';
import { gitObjectIdSchema } from './git-object.ts';
import { wireFormatSchema } from './journal.ts';
import { LIMITS } from './limits.ts';
import { mcpServerSpecSchema } from './mcp.ts';
import { planDraftSchema } from './plan.ts';
import { preparedStandingSchema } from './prepared-checkout.ts';
import { questionTextSchema } from './question.ts';
import { proposedLessonSchema, runReportSchema } from './report.ts';
import { reviewSchema } from './review.ts';
import { thinkingSchema } from './role-settings.ts';
import { runMessageSchema, steeringSchema } from './steering.ts';

export const issueSchema = z.object({ id: z.string(), title: z.string(), description: z.string() });
export type Issue = z.infer<typeof issueSchema>;

const singleModelSchema = z.object({
  format: wireFormatSchema,
  /** OpenRouter speaks OpenAI's format, with fields of its own that other servers refuse. */
  openrouter: z.boolean(),
  name: z.string(),
  context_window: z.int(),
  max_output_tokens: z.int(),
  /** Tells this model at this provider from any other. Signed thinking goes back only to its maker. */
  maker: z.string().optional(),
  thinking: thinkingSchema.optional(),
});

export const modelSpecSchema = singleModelSchema.extend({
  /** In the order of the grant's. */
  fallbacks: z.array(singleModelSchema).optional(),
  /** Writes titles and summaries in its place. */
  fast: singleModelSchema.optional(),
});
export type ModelSpec = z.infer<typeof modelSpecSchema>;

export const checkpointSchema = z.object({
  /** The files hold the effect of every call whose result is among this many journal entries. */
  journal_length: z.int().min(0),
  tree: gitObjectIdSchema,
  /** Its pack needs only the base commit, so the job's next runner is given none from before it. */
  whole: z.boolean().optional(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

const answeredSchema = z.object({
  question: z.string(),
  answer: z.string(),
  /** The call that asked, if it is one of this job's. */
  call_id: z.string().nullable(),
});
export type Answered = z.infer<typeof answeredSchema>;

/** All that a runner is told. It holds no secret. */
export const jobSpecSchema = z.object({
  job_id: z.uuid(),
  issue: issueSchema,
  assignment: assignmentSchema,
  /** The AGENTS.md of the data directory and that of the repository, as they were at the run's start. */
  global_instructions: z.string().nullable(),
  repository_instructions: z.string().nullish(),
  skills: z.array(skillSchema).optional(),
  model: modelSpecSchema,
  /** Present where an agent program takes the place of Amelia's own agent. */
  cli: cliSpecSchema.optional(),
  /** Those whose tools this job's role gets. */
  mcp_servers: z.array(mcpServerSpecSchema).default([]),
  /** The library has documents for this job. */
  knowledge: z.boolean().optional(),
  /** Those that people accepted for this repository, newest first. */
  lessons: z.array(proposedLessonSchema.omit({ steps: true })).optional(),
  setup_command: z.string().nullable(),
  /** Absent where the job has nothing to do with a prepared checkout. */
  prepared: preparedStandingSchema.optional(),
  test_command: z.string().nullable(),
  /** The limit on the setup command, the test command and a task's `verify`. */
  command_timeout_seconds: z.int(),
  /** Null where only the budget is a limit. */
  max_steps: z.int().nullable(),
  /** The journal's length when a person last resumed this job. Steps, nudges and loops count from there. */
  resumed_at: z.int().min(0),
  /** What people have answered so far, oldest first. */
  answers: z.array(answeredSchema).default([]),
  questions_left: z.int().min(0).default(0),
  /** Present where the agent may consult the Oracle. */
  oracle: z.object({ advice: z.array(adviceSchema), consultations_left: z.int().min(0) }).optional(),
  /** The messages that the agents of earlier jobs were given, oldest first. */
  earlier_messages: z.array(runMessageSchema).optional(),
  steering: steeringSchema.nullish(),
  /** How many of the job's runners have died while their worker lived on. */
  crashed_runners: z.int().min(0),
  /** Where git can fetch the base commit. */
  source: z.object({ url: z.string(), commit: gitObjectIdSchema }),
  /** The user's own folder, where the job works in place of a copy. */
  in_place: z.string().optional(),
  /** Git packs which, on top of the base, hold every tree that this spec names. Oldest first. */
  pack_ids: z.array(z.string()),
  /** This job's last checkpoint. Its tree takes the place of the assignment's. */
  checkpoint: checkpointSchema.nullable(),
});
export type JobSpec = z.infer<typeof jobSpecSchema>;

/** A Developer names no tree here: its work is its last checkpoint. */
export const jobResultSchema = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('planned'), plan: planDraftSchema }),
  z.object({ outcome: z.literal('developed'), summary: z.string().max(LIMITS.reviewTextChars) }),
  z.object({ outcome: z.literal('reviewed'), review: reviewSchema }),
  z.object({
    outcome: z.literal('part_reviewed'),
    review: reviewSchema,
    next_offset: z.int().min(1).nullable(),
  }),
  evaluationSchema.extend({ outcome: z.literal('evaluated') }),
  z.object({ outcome: z.literal('answered'), answer: z.string().max(LIMITS.answerChars) }),
  z.object({ outcome: z.literal('designed'), design: designSchema }),
  z.object({ outcome: z.literal('reported'), report: runReportSchema }),
  z.object({ outcome: z.literal('worked'), summary: z.string().max(LIMITS.answerChars) }),
  // The job is not over: it goes on from this call once a person has answered.
  z.object({ outcome: z.literal('asked'), call_id: z.string(), question: questionTextSchema }),
  // Likewise, once the Oracle has.
  oracleQuestionSchema.extend({ outcome: z.literal('consulted'), call_id: z.string() }),
  // Nor is it here: it goes on from its journal once a person continues the run.
  z.object({ outcome: z.literal('paused') }),
  // Or, in a chat, once a person sends the next message.
  z.object({ outcome: z.literal('idle'), reply: z.string().max(LIMITS.answerChars) }),
  // No verdict could save a last task whose tests fail, so none was bought.
  z.object({ outcome: z.literal('tests_failed') }),
  z.object({ outcome: z.literal('failed'), reason: z.string().max(LIMITS.reviewTextChars) }),
]);
export type JobResult = z.infer<typeof jobResultSchema>;

/** The result of a job whose agent believes that it is done. */
export type Conclusion = Exclude<
  JobResult,
  { outcome: 'asked' | 'consulted' | 'paused' | 'idle' | 'failed' }
>;
