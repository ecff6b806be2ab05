import { deliver } from './delivery.ts';
import type { InputOf } from './input.ts';
import { adoptPlan, askApproval, askArchitect } from './planning.ts';
import { announceChange } from './runs/protected-change.ts';
import * as anyRun from './runs/lifecycle.ts';
import { announceQuestion } from './runs/questions.ts';
import { sendMessage } from './runs/steering.ts';
import { moveOn } from './side-by-side/schedule.ts';
import { resumeTasks } from './side-by-side/stops.ts';
import { activeTask, grantMoreRounds } from './tasks.ts';
import type { Refusal, Transition } from './transition.ts';

export function planWhileQueued(next: Transition, { base }: InputOf<'plan'>): Refusal | void {
  if (next.state.plan) return { refused: 'This workflow already has a plan.' };
  next.state.base = base;
  askArchitect(next);
}

export function start(next: Transition, { base, by }: InputOf<'start'>): Refusal | void {
  const { state } = next;
  if (state.started) return { refused: 'This workflow has already started.' };
  state.started = true;
  // A plan that was made while queued keeps the commit that it was made for.
  state.base ??= base;
  next.emit('workflow_started', `${by} started the workflow`, { by, base: state.base });
  if (state.stage !== 'pending') return;
  if (state.plan) askApproval(next);
  else askArchitect(next);
}

export function givePlan(
  next: Transition,
  { base, plan, start: starts, by }: InputOf<'give_plan'>,
): Refusal | void {
  if (next.state.plan) return { refused: 'This workflow already has a plan.' };
  next.state.base = base;
  return adoptPlan(next, plan, by) ?? (starts ? start(next, { type: 'start', base, by }) : undefined);
}

export function announce(next: Transition): void {
  if (next.state.stage === 'awaiting_answer') announceQuestion(next);
  else if (next.state.stage === 'awaiting_second_approval') announceChange(next);
  else askApproval(next);
}

export function steer(next: Transition, input: InputOf<'steer'>): Refusal | void {
  const { paused_job, failure } = next.state;
  const remedy = failure?.remedy;
  const goesOnWith = paused_job?.stage ?? (remedy?.type === 'retry_job' ? remedy.stage : remedy?.type);
  if (goesOnWith === 'delivering' || goesOnWith === 'redeliver') {
    return { refused: 'Cannot steer: only the delivery is left, so no agent would read the message.' };
  }
  return sendMessage(next, input);
}

export function cancel(next: Transition, input: InputOf<'cancel'>): void {
  next.state.taking = false;
  anyRun.cancel(next, input);
}

export function jobFailed(next: Transition, input: InputOf<'job_failed'>): void {
  const { reason, tree } = input;
  const { state } = next;
  if (state.taking) {
    state.taking = false;
    return next.emit('take_failed', reason, { reason });
  }
  if (state.stage === 'developing' && tree) activeTask(state).task.tree = tree;
  anyRun.jobFailed(next, input);
}

export function dismiss(next: Transition, { by }: InputOf<'dismiss'>): Refusal | void {
  const { failure } = next.state;
  if (!failure || failure.dismissed) return { refused: 'This failure is dismissed already.' };
  failure.dismissed = true;
  next.emit('failure_dismissed', `${by} dismissed the failure`, { by });
}

export function resume(next: Transition, input: InputOf<'resume'>): void {
  const { state } = next;
  const remedy = state.failure?.remedy;
  state.result = null;
  anyRun.resume(next, input);
  switch (remedy?.type) {
    case 'replan':
      state.invalid_plans = 0;
      return askArchitect(next);
    case 'more_rounds':
      return grantMoreRounds(next);
    case 'resume_tasks':
      resumeTasks(next);
      return moveOn(next);
    case 'redeliver':
      if (state.follow_up) state.follow_up.catch_ups = 0;
      return deliver(next);
    default:
      return;
  }
}
