import { type EntityManager, In } from 'typeorm';
import { insertEventsOfRuns } from '../record/events.ts';
import { oweRefusedRequests } from '../threads/owe.ts';
import { transitionOf } from './advance.ts';
import { WorkflowRow } from './entities.ts';

/**
 * Does for many workflows what the command `announce` does for one, and passes over those that wait no more.
 * Gives the ids of those that others hold: to wait for them with so many locks in hand could deadlock.
 */
export async function announceTogether(manager: EntityManager, ids: string[]): Promise<string[]> {
  const free = await manager.find(WorkflowRow, {
    select: { id: true, number: true, state: true, profile: true },
    where: { id: In(ids) },
    order: { number: 'ASC' },
    lock: { mode: 'for_no_key_update', onLocked: 'skip_locked' },
  });
  const now = new Date();
  const events = free.flatMap((workflow) => {
    const next = transitionOf(workflow, { type: 'announce' }, now);
    return 'refused' in next ? [] : next.events.map((event) => ({ ...event, runId: workflow.id }));
  });
  await oweRefusedRequests(
    manager,
    events.map(({ runId }) => runId),
  );
  await insertEventsOfRuns(manager, events);
  return [...new Set(ids).difference(new Set(free.map(({ id }) => id)))];
}
