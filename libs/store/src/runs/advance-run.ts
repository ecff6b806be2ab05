import {
  decideDirect,
  type DirectInput,
  directStatusOf,
  type Input,
  isDirectInput,
  isWorkflowInput,
} from '@amelia/workflow';
import type { EntityManager } from 'typeorm';
import { insertEvents } from '../record/events.ts';
import { admitDirect } from '../workflows/admission.ts';
import { advance } from '../workflows/advance.ts';
import type { AnyRun } from './any-run.ts';
import { DirectRunRow } from './entities.ts';
import { applyToJobs, columnsAfter, refusalError } from './transitions.ts';

/** Writes one transition of a locked run, by the state machine of its kind. */
export async function advanceRun(
  manager: EntityManager,
  run: AnyRun,
  input: Input | DirectInput,
): Promise<void> {
  if (run.kind === 'workflow') {
    if (isWorkflowInput(input)) return advance(manager, run, input);
  } else if (isDirectInput(input)) {
    return advanceDirect(manager, run, input);
  }
  throw refusalError(run, { refused: `A run of the kind ${run.kind} knows no "${input.type}".` });
}

async function advanceDirect(manager: EntityManager, run: DirectRunRow, input: DirectInput): Promise<void> {
  const now = new Date();
  const next = decideDirect(run.state, input, { input: run.input, now });
  if ('refused' in next) throw refusalError(run, next);
  const { state } = next;
  await admitDirect(manager, run, state.stage);
  await manager.update(DirectRunRow, run.id, {
    ...columnsAfter(run, state, directStatusOf(state), now),
    state,
    stage: state.stage,
  });
  await applyToJobs(manager, run, next);
  await insertEvents(manager, run.id, next.events);
}
