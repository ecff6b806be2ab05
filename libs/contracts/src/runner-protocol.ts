import { z } from 'zod';
import { agentMarkSchema } from './agent-mark.ts';
import { gapsSchema } from './journal-gaps.ts';
import { journalEntrySchema, type WireFormat } from './journal.ts';
import { LIMITS } from './limits.ts';

/** A runner knows one address, the proxy's, and learns everything else there. */
export const runnerEnvironmentSchema = z.object({
  AMELIA_PROXY_URL: z.url(),
  /** Stands in for the provider's key, and is sent as a bearer token on the job's own routes. */
  AMELIA_PROXY_KEY: z.string().min(1),
  /** An empty folder that the runner may fill. */
  AMELIA_WORK_DIR: z.string().min(1),
});
export type RunnerEnvironment = z.infer<typeof runnerEnvironmentSchema>;

/** Left to itself, Node gives a busy process 128 MB for young objects, where all that a runner keeps takes 20. */
export const RUNNER_HEAP_FLAG = '--max-semi-space-size=8';

/**
 * The proxy's routes for its runner. Writes answer 204 once the worker has them, and may be repeated.
 * A refusal is JSON, `{ error: { message } }`: 400 breaks the protocol, 403 means the job is over.
 */
export const JOB_ROUTES = {
  /** GET: the `JobSpec`. */
  spec: '/job',
  /** GET `?from=N`: a `RunnerPage`, empty at the end. POST: a `JournalAppend`, answered with `Steering` if there is any. */
  journal: '/job/journal',
  /** GET `/ID`: the pack's bytes. */
  packs: '/job/packs',
  /** POST `?journal_length=N&tree=ID[&whole=true]`: the body is the pack of new objects, or empty. */
  checkpoints: '/job/checkpoints',
  /** POST: `LiveText`, which is shown to whoever is watching and not stored. */
  live: '/job/live',
  /** POST: a `ModelRetry`, which becomes an event. */
  retries: '/job/retries',
  /** POST: a `SubscriptionUse`, from a job whose program has a person's login. */
  subscription: '/job/subscription',
  /** POST: a `KnowledgeQuestion`, answered with a `KnowledgeResult`. */
  knowledge: '/job/knowledge',
  /** POST: a `RecordQuestion`, answered with a `RecordAnswer`. */
  record: '/job/record',
  /** POST `?name=N&description=D`: the body is a file to keep, answered with an `ArtifactReceipt`. */
  artifacts: '/job/artifacts',
  /** POST `?part=N`: the body is that part of a prepared checkout, answered with whether it is `accepted`. */
  prepared: '/job/prepared',
  /** POST: the `JobResult`. */
  result: '/job/result',
} as const;

/** The base path to give each format's SDK. */
export const MODEL_BASE_PATHS: Record<WireFormat, string> = {
  'openai-chat': '/openai/v1',
  'openai-responses': '/openai/v1',
  anthropic: '/anthropic',
  gemini: '/gemini',
};

/** For the job's own model at place 0, and for the others of `endpointsOf` from 1. Two of them may have the same name. */
export function modelBasePath(format: WireFormat, place: number): string {
  return (place === 0 ? '' : `/fallbacks/${place}`) + MODEL_BASE_PATHS[format];
}

export const journalAppendSchema = z
  .object({
    /** The number of the first entry: the journal's length so far. */
    at: z.int().min(0),
    /** None, to ask only for the `Steering`. */
    entries: z.array(journalEntrySchema).max(1_000),
    /** All that the runner has forgotten so far, where that has grown. */
    gaps: gapsSchema.optional(),
  })
  .refine(({ at, gaps }) => (gaps?.at(-1)?.to ?? -1) < at, 'a stored entry must follow the last gap');
export type JournalAppend = z.infer<typeof journalAppendSchema>;

export const liveTextSchema = z.object({ text: z.string().max(64_000), agent_id: agentMarkSchema });
export type LiveText = z.infer<typeof liveTextSchema>;

/** A model call has failed, and will be made again after a wait. */
export const modelRetrySchema = z.object({
  problem: z.string().max(LIMITS.retryProblemChars),
  wait_seconds: z.int().min(0),
  /** Present where another model gets the call. */
  next_model: z.string().max(200).optional(),
  agent_id: agentMarkSchema,
});
export type ModelRetry = z.infer<typeof modelRetrySchema>;
