import { z } from 'zod';
import { agentMarkSchema } from './agent-mark.ts';

export const EVENT_TYPES = [
  'workflow_created',
  'workflow_started',
  'workflow_forked',
  'workflow_resumed',
  'workflow_completed',
  'workflow_failed',
  'workflow_cancelled',
  'run_started',
  'run_titled',
  'run_paused',
  'run_continued',
  'run_resumed',
  'run_completed',
  'run_failed',
  'run_cancelled',
  'chat_idle',
  'chat_finished',
  'stage_changed',
  'plan_invalid',
  'plan_ready',
  'plan_edited',
  'approval_required',
  'approval_granted',
  'approval_rejected',
  'question_asked',
  'question_answered',
  'oracle_consulted',
  'oracle_answered',
  'message_sent',
  'message_delivered',
  'pause_requested',
  'workflow_paused',
  'workflow_continued',
  'protected_change_held',
  'protected_change_allowed',
  'protected_change_rejected',
  'feedback_evaluated',
  'branch_moved',
  'issue_edited',
  'task_started',
  'task_completed',
  'task_failed',
  'task_merged',
  'task_conflicted',
  'checks_completed',
  'review_completed',
  'delivery_delayed',
  'work_taken',
  'take_failed',
  'failure_dismissed',
  'post_refused',
  'record_removed',
  'agents_md',
  'skills_listed',
  'job_started',
  'job_recovered',
  'setup_completed',
  'agent_message',
  'tool_call',
  'agent_spawned',
  'agent_message_sent',
  'agent_ended',
  'artifact_kept',
  'context_compacted',
  'model_retrying',
  'cli_output_skipped',
  'egress_refused',
  'sandbox_waiting',
  'sandbox_adopted',
  'sandbox_lost',
  'sandbox_confined',
  'sandbox_unconfined',
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** Those of which a long run has thousands. */
export const STEP_EVENT_TYPES: readonly string[] = [
  'agent_message',
  'agent_message_sent',
  'tool_call',
] satisfies EventType[];

/** An event before the store has given it a place in the order. */
export interface EventDraft {
  event_type: EventType;
  /** A role, or `system`. */
  agent: string;
  message: string;
  data: Record<string, unknown>;
}

export const eventIdSchema = z.string().regex(/^\d{1,18}$/, 'give the id of an event');

export const workflowEventSchema = z.object({
  id: eventIdSchema.describe('Its place among all events; give it as `since` to get the later ones'),
  workflow_id: z.uuid().describe('The id of its run, of whatever kind'),
  sequence: z.int().describe("Its place among this workflow's events, from 1"),
  timestamp: z.iso.datetime(),
  // Open, so that a client keeps working when a later server has more types.
  event_type: z.string().describe(`Among others: ${EVENT_TYPES.join(', ')}`),
  agent: z.string(),
  message: z.string(),
  data: z.record(z.string(), z.unknown()),
});
export type WorkflowEvent = z.infer<typeof workflowEventSchema>;

export const eventsQuerySchema = z.object({
  since: eventIdSchema.default('0'),
  steps: z
    .stringbool()
    .default(true)
    .describe(`False leaves out ${STEP_EVENT_TYPES.join(', ')}`),
  limit: z.coerce.number().int().min(1).max(1_000).default(1_000),
});
export type EventsQuery = z.infer<typeof eventsQuerySchema>;

export const eventPageSchema = z.object({ events: z.array(workflowEventSchema), has_more: z.boolean() });
export type EventPage = z.infer<typeof eventPageSchema>;

export const EVENTS_SOCKET_PATH = '/api/ws/events';

export const streamedTextSchema = z.object({
  workflow_id: z.uuid(),
  agent: z.string(),
  text: z.string(),
  job_id: z.uuid().optional(),
  agent_id: agentMarkSchema,
  position: z.int().optional().describe("The length of the job's journal when this was written"),
});
export type StreamedText = z.infer<typeof streamedTextSchema>;

/** A job's journal has entries that no event tells of. */
export const journalGrowthSchema = z.object({ workflow_id: z.uuid(), job_id: z.uuid() });
export type JournalGrowth = z.infer<typeof journalGrowthSchema>;

export const clientMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('subscribe'), workflow_id: z.guid() }),
  z.object({ type: z.literal('unsubscribe'), workflow_id: z.guid() }),
  z.object({ type: z.literal('subscribe_all') }),
  z.object({ type: z.literal('pong') }),
]);
export type ClientMessage = z.infer<typeof clientMessageSchema>;

export const serverMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('event'), payload: workflowEventSchema }),
  z.object({ type: z.literal('stream'), payload: streamedTextSchema }),
  z.object({ type: z.literal('journal'), payload: journalGrowthSchema }),
  /** A document of the library, or its progress, has changed. */
  z.object({ type: z.literal('knowledge') }),
  z.object({ type: z.literal('ping') }),
  z.object({ type: z.literal('backfill_complete'), count: z.int() }),
  z.object({ type: z.literal('backfill_expired'), message: z.string() }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);
export type ServerMessage = z.infer<typeof serverMessageSchema>;
