import { LIMITS, type Stage } from '@amelia/contracts';
import { delivered, take } from './delivery.ts';
import { beginFollowUp, evaluated, overtaken } from './follow-up.ts';
import { fork } from './fork.ts';
import type { Command, Input, Report, Rules } from './input.ts';
import {
  announce,
  cancel,
  dismiss,
  givePlan,
  jobFailed,
  planWhileQueued,
  resume,
  start,
  steer,
} from './lifecycle.ts';
import { approve, editPlan, planned, reject } from './planning.ts';
import { allow, held, rejectChange } from './protected-change.ts';
import { answer, asked } from './runs/questions.ts';
import { continueWork, pause, paused } from './runs/steering.ts';
import { type IndexedLane, isSideBySide, lanesOf } from './side-by-side/lanes.ts';
import { merged } from './side-by-side/merging.ts';
import { moveOn } from './side-by-side/schedule.ts';
import { answerTask, continueTasks, taskAsked, taskJobFailed, taskPaused } from './side-by-side/stops.ts';
import { isAtWork, WAITING_STAGES, type WorkflowState } from './state.ts';
import { developed, reviewed, tested, testsFailed } from './tasks.ts';
import { type Refusal, Transition } from './transition.ts';

/** A failed workflow whose work is being taken accepts other inputs than one at rest. Only a task is ever merging. */
type Situation = Stage | 'taking' | 'merging';

const AGENT_AT_WORK: Situation[] = ['planning', 'evaluating', 'developing', 'testing', 'reviewing'];

const COMMAND_ACCEPTED_IN: Record<Command['type'], readonly Situation[]> = {
  plan: ['pending'],
  start: ['pending', 'planning', 'awaiting_answer', 'paused'],
  give_plan: ['pending'],
  follow_up: ['pending'],
  fork: ['pending'],
  approve: ['awaiting_approval'],
  reject: ['awaiting_approval', 'awaiting_second_approval'],
  edit_plan: ['awaiting_approval'],
  answer: ['awaiting_answer'],
  allow: ['awaiting_second_approval'],
  announce: WAITING_STAGES,
  steer: ['pending', 'awaiting_approval', 'awaiting_answer', 'paused', 'failed', ...AGENT_AT_WORK],
  pause: AGENT_AT_WORK,
  continue: ['pending', 'paused', 'delivering', ...WAITING_STAGES, ...AGENT_AT_WORK],
  cancel: ['pending', 'paused', ...WAITING_STAGES, ...AGENT_AT_WORK],
  resume: ['failed'],
  dismiss: ['failed'],
  take: ['failed'],
};

const REPORT_ACCEPTED_IN: Record<Report['type'], readonly Situation[]> = {
  planned: ['planning'],
  developed: ['developing'],
  tested: ['testing'],
  reviewed: ['reviewing'],
  tests_failed: ['reviewing'],
  merged: ['merging'],
  evaluated: ['evaluating'],
  asked: ['planning', 'developing', 'reviewing'],
  paused: [...AGENT_AT_WORK, 'merging', 'delivering'],
  held: ['delivering', 'taking'],
  overtaken: ['delivering'],
  delivered: ['delivering', 'taking'],
  job_failed: [...AGENT_AT_WORK, 'merging', 'delivering', 'taking'],
};

const ACCEPTED_IN = { ...COMMAND_ACCEPTED_IN, ...REPORT_ACCEPTED_IN };

export function isWorkflowInput(input: { type: string }): input is Input {
  return Object.hasOwn(ACCEPTED_IN, input.type);
}

const DESCRIPTIONS: Record<Situation, string> = {
  pending: 'is queued and has not started',
  planning: 'is still being planned',
  validating: 'is still being planned',
  awaiting_approval: 'is waiting for approval of its plan',
  awaiting_answer: 'is waiting for the answer to a question',
  awaiting_second_approval: 'is waiting for someone to allow or reject a change to protected paths',
  paused: 'is paused',
  evaluating: 'is having the feedback on its pull request evaluated',
  developing: 'is approved and being developed',
  testing: 'is approved and being tested',
  reviewing: 'is approved and being reviewed',
  merging: 'is having its tasks merged',
  delivering: 'is being delivered',
  taking: 'is having its work put on a branch',
  completed: 'is completed',
  failed: 'has failed',
  cancelled: 'is cancelled',
};

/** The whole workflow: what follows from an input, or why it is refused. `state` is left as it is. */
export function decide(state: WorkflowState, input: Input, rules: Rules): Transition | Refusal {
  const verb = input.type.replace('_', ' ');
  const situation = situationOf(state, input);
  if (!situation) return { refused: `Cannot ${verb}: this job belongs to no task that is at work.` };
  if (!ACCEPTED_IN[input.type].includes(situation)) {
    return { refused: `Cannot ${verb}: this workflow ${DESCRIPTIONS[situation]}.` };
  }
  const next = new Transition(state);
  return (hasLanesOpen(state) ? applyToLanes : apply)(next, input, rules) ?? next;
}

/** Its tasks run side by side, and it has neither failed nor been cancelled. */
function hasLanesOpen(state: WorkflowState): boolean {
  return isSideBySide(state) && !state.failure && state.stage !== 'cancelled';
}

/** A job's report is judged by where its own task stands. */
function situationOf(state: WorkflowState, { type, taskIndex }: Input): Situation | null {
  if (!hasLanesOpen(state)) return state.taking && state.stage === 'failed' ? 'taking' : state.stage;
  if (type in REPORT_ACCEPTED_IN) {
    const lane = state.tasks[taskIndex ?? -1]?.lane;
    return isAtWork(lane) && lane.stage !== 'awaiting_merge' ? lane.stage : null;
  }
  // The tasks beside one that asks can be paused.
  return type === 'pause' && state.tasks.some(({ lane }) => isAtWork(lane)) ? 'developing' : state.stage;
}

function applyToLanes(next: Transition, input: Input, rules: Rules): Refusal | void {
  if (input.type === 'cancel' || input.type === 'steer' || input.type === 'announce')
    return apply(next, input, rules);
  return changeLanes(next, input, rules) ?? moveOn(next);
}

function changeLanes(next: Transition, input: Input, rules: Rules): Refusal | void {
  switch (input.type) {
    case 'asked':
      return taskAsked(next, reportingLane(next, input), input, rules);
    case 'answer':
      return answerTask(next, input, rules);
    case 'paused':
      return taskPaused(next, reportingLane(next, input), input);
    case 'continue':
      return continueTasks(next, input);
    case 'job_failed':
      return taskJobFailed(next, reportingLane(next, input), input);
    default:
      return apply(next, input, rules);
  }
}

function reportingLane({ state }: Transition, { taskIndex }: Input): IndexedLane {
  const found = lanesOf(state).find(({ index }) => index === taskIndex);
  if (!found) throw new Error('The report is of no task');
  return found;
}

function apply(next: Transition, input: Input, rules: Rules): Refusal | void {
  switch (input.type) {
    case 'plan':
      return planWhileQueued(next, input);
    case 'start':
      return start(next, input);
    case 'give_plan':
      return givePlan(next, input);
    case 'approve':
      return approve(next, input, rules);
    case 'reject':
      return next.state.stage === 'awaiting_approval' ? reject(next, input) : rejectChange(next, input);
    case 'edit_plan':
      return editPlan(next, input);
    case 'answer':
      return answer(next, input, rules);
    case 'allow':
      return allow(next, input, rules);
    case 'follow_up':
      return beginFollowUp(next, input);
    case 'fork':
      return fork(next, input);
    case 'announce':
      return announce(next);
    case 'steer':
      return steer(next, input);
    case 'pause':
      return pause(next, input, rules);
    case 'continue':
      return continueWork(next, input);
    case 'cancel':
      return cancel(next, input);
    case 'resume':
      return resume(next, input);
    case 'dismiss':
      return dismiss(next, input);
    case 'take':
      return take(next);
    case 'planned':
      return planned(next, input);
    case 'developed':
      return developed(next, input);
    case 'tested':
      return tested(next, input);
    case 'reviewed':
      return reviewed(next, input, rules);
    case 'tests_failed':
      return testsFailed(next, input, rules);
    case 'merged':
      return merged(next, input);
    case 'evaluated':
      return evaluated(next, input);
    case 'asked':
      return asked(next, input, rules, LIMITS.questions);
    case 'paused':
      return paused(next, input);
    case 'held':
      return held(next, input);
    case 'overtaken':
      return overtaken(next, input);
    case 'delivered':
      return delivered(next, input);
    case 'job_failed':
      return jobFailed(next, input);
  }
}
