import {
  type EventDraft,
  type EventType,
  type JournalGrowth,
  STEP_EVENT_TYPES,
  type StreamedText,
  type WorkflowEvent,
} from '@amelia/contracts';
import { type EntityManager, In, MoreThan, Not } from 'typeorm';
import type { Database } from '../database/database.ts';
import { notify } from '../database/notifications.ts';
import { type Lease, LEASED_JOB, leaseLost } from '../jobs/leases.ts';
import { EventRow } from './entities.ts';

const MESSAGE_CHARS = 2_000;
// Escaped as JSON, a character takes up to six of a notification's 8,000 bytes.
const TEXT_PIECES = /.{1,1200}/gsu;

const ADD = {
  name: 'add_event',
  text: `
    WITH job AS (${LEASED_JOB})
    INSERT INTO events (run_id, event_type, agent, message, data) SELECT run_id, $3, $4, $5, $6 FROM job RETURNING id`,
};

/** Four arrays, for `unnest`. */
export function eventColumns(events: EventDraft[]): string[][] {
  return [
    events.map(({ event_type }) => event_type),
    events.map(({ agent }) => agent),
    events.map(({ message }) => message.slice(0, MESSAGE_CHARS).replaceAll('\0', '')),
    events.map(({ data }) => JSON.stringify(data)),
  ];
}

export function insertEvents(manager: EntityManager, runId: string, events: EventDraft[]): Promise<void> {
  return insertEventsOfRuns(
    manager,
    events.map((event) => ({ ...event, runId })),
  );
}

export async function insertEventsOfRuns(
  manager: EntityManager,
  events: (EventDraft & { runId: string })[],
): Promise<void> {
  await manager.query(
    `INSERT INTO events (run_id, event_type, agent, message, data)
     SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[], $4::text[], $5::json[])`,
    [events.map(({ runId }) => runId), ...eventColumns(events)],
  );
}

export class Events {
  constructor(private readonly database: Database) {}

  async add({ jobId, fence }: Lease, event: EventDraft): Promise<void> {
    const added = await this.database.run(ADD, [jobId, fence, ...eventColumns([event]).flat()]);
    if (added.length === 0) throw leaseLost();
  }

  /** The events after the one with this id, of one run or of all. */
  async after(id: string, limit: number, runId?: string, { steps = true } = {}): Promise<WorkflowEvent[]> {
    const where = {
      id: MoreThan(id),
      ...(runId && { run_id: runId }),
      ...(!steps && { event_type: Not(In(STEP_EVENT_TYPES)) }),
    };
    return (await this.database.manager.find(EventRow, { where, order: { id: 'ASC' }, take: limit })).map(
      published,
    );
  }

  /** The last few, oldest first. */
  async latest(limit: number, runId?: string): Promise<WorkflowEvent[]> {
    const where = runId ? { run_id: runId } : {};
    const rows = await this.database.manager.find(EventRow, { where, order: { id: 'DESC' }, take: limit });
    return rows.reverse().map(published);
  }

  async ofType(runId: string, type: EventType): Promise<WorkflowEvent[]> {
    const where = { run_id: runId, event_type: type };
    return (await this.database.manager.find(EventRow, { where, order: { id: 'ASC' } })).map(published);
  }

  /** Passes a model's text on to whoever is watching, and stores nothing. */
  async stream({ text, ...source }: StreamedText): Promise<void> {
    for (const piece of text.match(TEXT_PIECES) ?? []) {
      await notify(this.database.manager, 'amelia_text', JSON.stringify({ ...source, text: piece }));
    }
  }

  announceGrowth(growth: JournalGrowth): Promise<void> {
    return notify(this.database.manager, 'amelia_journal', JSON.stringify(growth));
  }
}

function published({
  id,
  run_id,
  sequence,
  created_at,
  event_type,
  agent,
  message,
  data,
}: EventRow): WorkflowEvent {
  return {
    id,
    workflow_id: run_id,
    sequence,
    timestamp: created_at.toISOString(),
    event_type,
    agent,
    message,
    data,
  };
}
