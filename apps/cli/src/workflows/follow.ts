import type { WorkflowEvent } from '@amelia/contracts';
import { liveEvents } from '../client/live-events.ts';
import type { WorkflowClient } from '../client/workflow-client.ts';
import type { EventPrinter } from './event-printer.ts';

const ENDINGS = [
  'workflow_completed',
  'workflow_failed',
  'workflow_cancelled',
  'work_taken',
  'take_failed',
  'run_completed',
  'run_failed',
  'run_cancelled',
];

export function isEnding({ event_type }: WorkflowEvent): boolean {
  return ENDINGS.includes(event_type);
}

/** Prints a workflow's whole history, and then what happens, until the workflow ends. */
export async function followWorkflow(
  client: WorkflowClient,
  id: string,
  printer: EventPrinter,
): Promise<void> {
  let last: WorkflowEvent | undefined;
  for await (last of client.events(id)) printer.event(last);
  if (!last || !isEnding(last)) await followUntil(client, id, last?.id ?? '0', printer, isEnding);
}

export async function followUntil(
  client: WorkflowClient,
  id: string,
  since: string,
  printer: EventPrinter,
  isLast: (event: WorkflowEvent) => boolean,
): Promise<WorkflowEvent> {
  for await (const { type, payload } of liveEvents(client.api, id, since)) {
    if (type === 'stream') printer.stream(payload.text, payload.job_id);
    else printer.event(payload);
    if (type === 'event' && isLast(payload)) return payload;
  }
  throw new Error('The live events ended');
}
