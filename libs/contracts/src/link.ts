import { z } from 'zod';
import { artifactLabelSchema } from './artifact.ts';
import { callBoundsSchema } from './call-permit.ts';
import { egressGrantSchema, egressRefusalSchema } from './egress.ts';
import { errorBodySchema } from './errors.ts';
import { modelGrantSchema } from './job-host.ts';
import { checkpointSchema, jobResultSchema } from './job.ts';
import { knowledgeQuestionSchema } from './knowledge.ts';
import { mcpGrantSchema } from './mcp.ts';
import { preparedPartSchema } from './prepared-checkout.ts';
import { recordQuestionSchema } from './record-question.ts';
import { journalAppendSchema, liveTextSchema, modelRetrySchema } from './runner-protocol.ts';
import { meterReadingSchema } from './usage.ts';

/**
 * What a worker and a job pod's sidecar say to each other. A pod outlives an upgrade, so a change that an
 * older sidecar could not follow needs a new name here. Pods that speak another are then replaced.
 */
export const LINK_PROTOCOL = 'amelia.link.v2';

/** All that a sidecar is trusted with. None of it is in the pod's spec. */
export const handoverSchema = z.object({
  /** The sidecar obeys the worker with the highest. */
  fence: z.int(),
  model: modelGrantSchema,
  mcp: z.array(mcpGrantSchema).optional(),
  egress: egressGrantSchema,
  gateway_token: z.string(),
  /** The operator's own certificate authorities, as PEM. */
  trusted_certificates: z.string().nullable(),
});
export type Handover = z.infer<typeof handoverSchema>;

/** One method of `JobHost`. A pack or an artifact travels beside the message, as bytes. */
export const hostCallSchema = z.discriminatedUnion('method', [
  z.object({ method: z.literal('spec') }),
  z.object({ method: z.literal('journal'), from: z.int().min(0) }),
  z.object({ method: z.literal('pack'), pack_id: z.string().max(200) }),
  z.object({ method: z.literal('append'), batch: journalAppendSchema }),
  z.object({ method: z.literal('checkpoint'), checkpoint: checkpointSchema }),
  z.object({ method: z.literal('keep_artifact'), label: artifactLabelSchema }),
  z.object({ method: z.literal('keep_prepared'), part: preparedPartSchema }),
  z.object({ method: z.literal('finish'), result: jobResultSchema }),
  z.object({
    method: z.literal('open_call'),
    call_id: z.uuid(),
    estimate: meterReadingSchema,
    bounds: callBoundsSchema.optional(),
  }),
  z.object({ method: z.literal('settle_call'), call_id: z.uuid(), reading: meterReadingSchema }),
  z.object({ method: z.literal('vertex_token') }),
  z.object({ method: z.literal('search_knowledge'), question: knowledgeQuestionSchema }),
  z.object({ method: z.literal('read_record'), question: recordQuestionSchema }),
  liveTextSchema.extend({ method: z.literal('live') }),
  z.object({ method: z.literal('refused'), refusal: egressRefusalSchema }),
  z.object({ method: z.literal('retrying'), retry: modelRetrySchema }),
]);
export type HostCall = z.infer<typeof hostCallSchema>;

export const fromSidecarSchema = z.discriminatedUnion('type', [
  /** The first message. With a problem, such as an open network, the pod is given no job. */
  z.object({ type: z.literal('greeting'), problem: z.string().max(2_000).nullable() }),
  z.object({ type: z.literal('call'), id: z.int(), call: hostCallSchema }),
]);
export type FromSidecar = z.infer<typeof fromSidecarSchema>;

export const fromWorkerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('handover'), handover: handoverSchema }),
  z.object({ type: z.literal('answer'), id: z.int(), value: z.unknown().optional() }),
  z.object({
    type: z.literal('failure'),
    id: z.int(),
    code: errorBodySchema.shape.code,
    message: z.string(),
  }),
  /** The job is over. The sidecar aborts and settles its model calls, and hangs up. */
  z.object({ type: z.literal('end') }),
]);
export type FromWorker = z.infer<typeof fromWorkerSchema>;

/** None of these is a secret. */
export const sidecarEnvironmentSchema = z.object({
  AMELIA_POD_UID: z.string().min(1),
  AMELIA_GATEWAY_ADDRESS: z.union([z.ipv4(), z.ipv6()]),
  AMELIA_PROXY_KEY: z.string().min(1),
  /** A folder with `tls.crt`, `tls.key` and `ca.crt`. */
  AMELIA_LINK_DIR: z.string().min(1),
  /** Where the certificate of the pod's own authority goes, for the runner's container to trust. */
  AMELIA_CA_FILE: z.string().min(1),
});
export type SidecarEnvironment = z.infer<typeof sidecarEnvironmentSchema>;
