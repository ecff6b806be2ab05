import { expect, it } from 'vitest';
import { phasesOf } from './phases.ts';

const through = (...stages) => stages.map((stage) => ({ event_type: 'stage_changed', data: { stage } }));

const tested = (exit_code) => [{ round: 1, checks: [{ kind: 'test', exit_code }] }, { round: 0 }];

it.each([
  [
    { status: 'in_progress', stage: 'reviewing', progress: tested(1) },
    [],
    'done done done failed running ahead',
  ],
  [
    {
      status: 'in_progress',
      stage: 'reviewing',
      progress: [1, 0].map((exit_code) => ({ ...tested(exit_code)[0], activity: 'reviewing' })),
    },
    [],
    'done done done failed running ahead',
  ],
  [{ status: 'completed', stage: 'completed', progress: tested(0) }, [], 'done done done done done done'],
  [
    { status: 'pending', stage: 'pending', plan: {} },
    through('planning', 'pending'),
    'done ahead ahead ahead ahead ahead',
  ],
  [
    { status: 'in_progress', stage: 'developing' },
    through('reviewing'),
    'done done running ahead ahead ahead',
  ],
  [
    { status: 'blocked', stage: 'awaiting_answer' },
    through('testing', 'reviewing'),
    'done done done skipped waiting ahead',
  ],
  [
    { status: 'failed', stage: 'failed' },
    through('developing', 'testing', 'failed'),
    'done done done failed ahead ahead',
  ],
  [{ status: 'cancelled', stage: 'cancelled' }, through('cancelled'), 'ahead ahead ahead ahead ahead ahead'],
  [{ status: 'in_progress', stage: 'evaluating', follow_up: {} }, [], 'running ahead ahead ahead ahead'],
])('places %j', (workflow, events, states) => {
  expect(phasesOf({ progress: [], ...workflow }, events).map(({ state }) => state)).toEqual(
    states.split(' '),
  );
});
