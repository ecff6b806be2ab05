import type { RunMessage, Steering } from '@amelia/contracts';
import { hearerOf } from '@amelia/workflow';
import type { EntityManager } from 'typeorm';
import type { AnyRun } from '../runs/any-run.ts';

export interface SteeringRow {
  pause: boolean;
  messages: RunMessage[] | null;
}

/** The columns of a `SteeringRow`, for a query that has a `job` with a `run_id`. */
export const STEERING_COLUMNS = `
  (SELECT pausing FROM runs WHERE runs.id = job.run_id) AS pause,
  (SELECT json_agg(
     json_strip_nulls(json_build_object('number', number, 'by', sender, 'text', text, 'to', recipient)) ORDER BY number)
   FROM messages WHERE messages.run_id = job.run_id AND job_id IS NULL) AS messages`;

export function steeringOf({ pause, messages }: SteeringRow): Steering | null {
  return pause || messages ? { pause, messages: messages ?? [] } : null;
}

/**
 * Whether a job that is about to end must go on, for a message that came after its last step.
 * A message does this once, so a runner that ignores it cannot keep its job alive.
 */
export async function recallsJob(
  manager: EntityManager,
  run: AnyRun,
  taskIndex: number | undefined,
): Promise<boolean> {
  const waiting = await manager.query<{ number: number; recipient: string | null }[]>(
    'SELECT number, recipient FROM messages WHERE run_id = $1 AND job_id IS NULL AND NOT recalled',
    [run.id],
  );
  const own = waiting.filter(({ recipient }) => isHeardBy(run, taskIndex, recipient));
  if (own.length === 0) return false;
  const numbers = own.map(({ number }) => number);
  await manager.query('UPDATE messages SET recalled = true WHERE run_id = $1 AND number = ANY ($2)', [
    run.id,
    numbers,
  ]);
  return true;
}

/** Where tasks run side by side, a message is offered to one of them alone. */
export function isHeardBy(
  run: AnyRun,
  taskIndex: number | undefined,
  to: string | null | undefined,
): boolean {
  return run.kind !== 'workflow' || taskIndex === undefined || hearerOf(run.state, to) === taskIndex;
}
