import {
  AmeliaError,
  type EventDraft,
  type JournalAppend,
  type RunMessage,
  type SentMessage,
  type Steering,
} from '@amelia/contracts';
import type { EntityManager } from 'typeorm';
import type { Database } from '../database/database.ts';
import type { Lease } from '../jobs/leases.ts';
import { insertEvents } from '../record/events.ts';
import { appendWithin } from '../record/journal.ts';
import { advanceRun } from '../runs/advance-run.ts';
import { type Alongside, type AnyRun, existingRun } from '../runs/any-run.ts';
import { requireRecipient } from './recipients.ts';
import { isHeardBy, STEERING_COLUMNS, steeringOf, type SteeringRow } from './wishes.ts';

type NewMessage = Pick<SentMessage, 'id' | 'by' | 'text' | 'to'>;

type MessageRow = Omit<SentMessage, 'sent_at' | 'delivered' | 'to'> & {
  sent_at: Date;
  recipient: string | null;
} & ({ delivered_at: null } | { delivered_at: Date; role: string; job_id: string; position: number });

const STEERING = {
  name: 'steering_of_run',
  text: `SELECT ${STEERING_COLUMNS} FROM (SELECT $1::uuid AS run_id) AS job`,
};

const OF_RUN = `
  SELECT messages.id, messages.number, sender AS "by", text, recipient, sent_at, role, job_id, position, delivered_at
  FROM messages LEFT JOIN jobs ON jobs.id = job_id WHERE messages.run_id = $1 ORDER BY messages.number`;

const SEND = `
  INSERT INTO messages (run_id, number, id, sender, text, recipient)
  SELECT $1, coalesce(max(number), 0) + 1, $2, $3, $4, $5 FROM messages WHERE run_id = $1
  RETURNING id, number, sender AS "by", text, recipient, sent_at, delivered_at`;

const DELIVER = `
  UPDATE messages SET job_id = $5, position = $6, delivered_at = coalesce(delivered_at, now())
  WHERE run_id = $1 AND number = $2 AND sender = $3 AND text = $4
    AND (job_id IS NULL OR job_id = $5 AND position = $6)`;

/** What is sent to the agents of a run. A message waits here until one journal, and only one, holds it. */
export class Messages {
  constructor(private readonly database: Database) {}

  /** A repeat of a message changes nothing, even once the run has ended. */
  send(runId: string, { id, by, text, to }: NewMessage, alongside?: Alongside): Promise<SentMessage> {
    return this.database.transaction(async (manager) => {
      const run = await existingRun(manager, runId, { lock: true });
      const earlier = (await messagesOf(manager, runId)).find((one) => one.id === id.toLowerCase());
      if (earlier?.text === text.toWellFormed() && earlier.to === to) return earlier;
      if (earlier)
        throw new AmeliaError('VALIDATION_ERROR', 'Another message has this id. Make up a new one.');

      await alongside?.(manager, run);
      if (to) await requireRecipient(manager, run, to);
      return sendWithin(manager, run, { id, by, text, to });
    });
  }

  /** Appends entries of which some hold messages. The runner cannot make one up, change it or repeat it. */
  deliver(lease: Lease, batch: JournalAppend, events: EventDraft[]): Promise<void> {
    return this.database.transaction(async (manager) => {
      const isNew = await appendWithin(manager, lease, batch);
      for (const [offset, entry] of batch.entries.entries()) {
        if (entry.type === 'notice' && entry.message)
          await markDelivered(manager, lease, entry.message, batch.at + offset);
      }
      if (isNew) await insertEvents(manager, lease.runId, events);
    });
  }

  async steering(runId: string): Promise<Steering | null> {
    const [row] = await this.database.run<SteeringRow>(STEERING, [runId]);
    return row ? steeringOf(row) : null;
  }

  /** Those of a workflow's waiting messages that are for the agents of one task, which know of no other recipient. */
  async forTask(runId: string, taskIndex: number, messages: RunMessage[]): Promise<RunMessage[]> {
    const run = await existingRun(this.database.manager, runId, { lock: false });
    return messages.flatMap(({ to, ...message }) => (isHeardBy(run, taskIndex, to) ? message : []));
  }

  /** Oldest first. */
  ofRun(runId: string): Promise<SentMessage[]> {
    return messagesOf(this.database.manager, runId);
  }
}

export async function sendWithin(
  manager: EntityManager,
  run: AnyRun,
  { id, by, text, to }: NewMessage,
): Promise<SentMessage> {
  const [row] = await manager.query<[MessageRow]>(SEND, [run.id, id, by, text, to ?? null]);
  const message = published(row);
  await advanceRun(manager, run, { type: 'steer', message });
  return message;
}

async function markDelivered(
  manager: EntityManager,
  { runId, jobId }: Lease,
  { number, by, text }: RunMessage,
  position: number,
): Promise<void> {
  const [, marked] = await manager.query<[unknown, number]>(DELIVER, [
    runId,
    number,
    by,
    text,
    jobId,
    position,
  ]);
  if (marked === 0) throw new AmeliaError('VALIDATION_ERROR', `No such message ${number} is waiting.`);
}

async function messagesOf(manager: EntityManager, runId: string): Promise<SentMessage[]> {
  return (await manager.query<MessageRow[]>(OF_RUN, [runId])).map(published);
}

function published(row: MessageRow): SentMessage {
  const { id, number, by, text, recipient, sent_at } = row;
  const delivered = row.delivered_at && {
    role: row.role,
    job_id: row.job_id,
    position: row.position,
    at: row.delivered_at.toISOString(),
  };
  return {
    id,
    number,
    by,
    text,
    ...(recipient && { to: recipient }),
    sent_at: sent_at.toISOString(),
    delivered,
  };
}
