import { ACTIVE_STATUSES, AmeliaError, type ErrorCode, type Status } from '@amelia/contracts';
import type { Refusal, RunState, RunTransition } from '@amelia/workflow';
import type { EntityManager } from 'typeorm';
import { applyEffect } from '../jobs/effects.ts';
import type { AnyRun } from './any-run.ts';
import { type Run, RunRow } from './entities.ts';

type Derived = Pick<Run, 'status' | 'base_commit' | 'profile' | 'updated_at' | 'completed_at'>;

/** The columns that every kind of run writes with a new state. */
export function columnsAfter(run: Run, { base }: RunState, status: Status, now: Date): Derived {
  return {
    status,
    base_commit: base?.commit ?? null,
    profile: run.profile,
    updated_at: now,
    completed_at: ACTIVE_STATUSES.includes(status) ? null : (run.completed_at ?? now),
  };
}

/** What a transition asks of the run's jobs. */
export async function applyToJobs(manager: EntityManager, run: AnyRun, next: RunTransition): Promise<void> {
  const pausing = next.state.pause !== null;
  if (pausing !== (run.state.pause !== null)) await manager.update(RunRow, run.id, { pausing });
  for (const effect of next.effects) await applyEffect(manager, run.id, effect);
}

export function refusalError(
  run: Run,
  { refused, problems }: Refusal,
  code: ErrorCode = 'INVALID_STATE',
): AmeliaError {
  if (problems) return new AmeliaError('VALIDATION_ERROR', refused, { problems });
  return new AmeliaError(code, refused, { workflow_id: run.id, status: run.status, stage: run.stage });
}
