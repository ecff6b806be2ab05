import { z } from 'zod';
import type { ArtifactLabel, ArtifactReceipt } from './artifact.ts';
import { bridgeGrantSchema } from './bridge.ts';
import type { CallBounds, CallPermit } from './call-permit.ts';
import type { SubscriptionUse } from './cli-agent.ts';
import type { EgressGrant, EgressRefusal } from './egress.ts';
import type { Checkpoint, JobResult, JobSpec } from './job.ts';
import type { RunnerPage } from './journal-gaps.ts';
import { wireFormatSchema } from './journal.ts';
import type { KnowledgeQuestion, KnowledgeResult } from './knowledge.ts';
import type { McpGrant } from './mcp.ts';
import type { RecordAnswer, RecordQuestion } from './record-question.ts';
import type { JournalAppend, ModelRetry } from './runner-protocol.ts';
import type { Steering } from './steering.ts';
import type { MeterReading } from './usage.ts';

/** Where a model is, and the secret that pays for it. */
const modelEndpointSchema = z.object({
  format: wireFormatSchema,
  model: z.string(),
  base_url: z.url(),
  api_key: z.string().nullable(),
  /** The variable that the key came from, for the message when the provider refuses it. */
  api_key_env: z.string(),
  /** It is on Vertex AI, which has addresses of its own, and takes `vertexToken` for a key. */
  vertex: z.boolean().optional(),
  /** A program answers in the provider's place. */
  bridge: bridgeGrantSchema.optional(),
});
export type ModelEndpoint = z.infer<typeof modelEndpointSchema>;

/** The only models that a job may call. Only the proxy sees this. */
export const modelGrantSchema = modelEndpointSchema.extend({
  fallbacks: z.array(modelEndpointSchema).optional(),
  fast: modelEndpointSchema.optional(),
});
export type ModelGrant = z.infer<typeof modelGrantSchema>;

/** The job's own model, then its fallbacks, then the fast system model. */
export function endpointsOf(grant: ModelGrant): ModelEndpoint[] {
  return [grant, ...(grant.fallbacks ?? []), ...(grant.fast ? [grant.fast] : [])];
}

/**
 * The worker, as the proxy sees it. Every write may be repeated, and waits out an outage of the store.
 * A method throws `AmeliaError`: FORBIDDEN once the job is cancelled or belongs to another worker,
 * VALIDATION_ERROR or NOT_FOUND when the runner breaks the protocol.
 */
export interface JobHost {
  spec(): Promise<JobSpec>;
  /** A page of the journal, without the full outputs and the steps that only the record needs. */
  journal(from: number): Promise<RunnerPage>;
  /** A git pack, a skill's archive or a part of the prepared checkout, that the spec names. */
  pack(id: string): Promise<Uint8Array>;
  append(batch: JournalAppend): Promise<Steering | null>;
  checkpoint(checkpoint: Checkpoint, pack: Uint8Array | null): Promise<void>;
  keepArtifact(label: ArtifactLabel, content: Uint8Array): Promise<ArtifactReceipt>;
  /** Stores a part of a prepared checkout. False if none is wanted of this job, or no longer. */
  keepPrepared(part: number, content: Uint8Array): Promise<boolean>;
  live(text: string, agentId?: string): void;
  /** The closed network has turned a request down. */
  refused(refusal: EgressRefusal): void;
  retrying(retry: ModelRetry): void;
  finish(result: JobResult): Promise<void>;
  /**
   * Opens a call's ledger row, with the estimate that stands if it is never settled. Under a budget it also
   * reserves the most that the call can cost. The bounds take work to find, so they are given only once asked for.
   */
  openCall(callId: string, estimate: MeterReading, bounds?: CallBounds): Promise<CallPermit>;
  /** Works even after the job is over, since the tokens were spent all the same. */
  settleCall(callId: string, reading: MeterReading): Promise<void>;
  /** Good for some minutes at least. It is asked for at each call, so a job may outlast any number of them. */
  vertexToken(): Promise<string>;
  /** Among the documents of the job's repository, and those for all. */
  searchKnowledge(question: KnowledgeQuestion): Promise<KnowledgeResult>;
  /** That of the job's own run, or of the run that a critic or companion looks into. */
  readRecord(question: RecordQuestion): Promise<RecordAnswer>;
  /** A pod's host has none, since no login ever reaches a pod. */
  usedSubscription?(use: SubscriptionUse): Promise<void>;
}

export interface RunningProxy {
  readonly url: string;
  readonly placeholderKey: string;
  /** Aborts the calls in flight, and resolves when all calls are settled. */
  close(): Promise<void>;
}

export type StartProxy = (
  host: JobHost,
  grant: ModelGrant,
  options?: { mcp?: readonly McpGrant[] },
) => Promise<RunningProxy>;

export interface EgressOrder {
  readonly runId: string;
  readonly jobId: string;
  readonly grant: EgressGrant;
  /** Host patterns that are refused here, since calls to them are metered. */
  readonly modelHosts: readonly string[];
  readonly onRefusal: (refusal: EgressRefusal) => void;
  /** Where it listens, in a folder that no other user can enter. By default it makes such a folder. */
  readonly socketPath?: string;
}

/** Starts a job's HTTP proxy for allowed hosts, in the worker's own process. */
export type StartEgress = (order: EgressOrder) => Promise<{
  readonly socketPath: string;
  /** Of the authority with which it ends TLS. */
  readonly certificatePem: string;
  close(): Promise<void>;
}>;
