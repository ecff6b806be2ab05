import { LIMITS, type Review } from '@amelia/contracts';
import type { InputOf, Rules } from '../input.ts';
import { addQuestion, announceQuestion, takeAnswer, waitingQuestion } from '../runs/questions.ts';
import { continueWork, pausedUnasked } from '../runs/steering.ts';
import { isAtWork } from '../state.ts';
import { activeTask, failTask, grantMoreRounds } from '../tasks.ts';
import type { Refusal, Transition } from '../transition.ts';
import { type IndexedLane, lanesOf } from './lanes.ts';

// Each runner is told how many questions are left when it starts, so all that are at work may ask the last.
const MOST_QUESTIONS = LIMITS.questions + LIMITS.tasksAtOnce - 1;

export function taskAsked(
  next: Transition,
  { lane, index }: IndexedLane,
  input: InputOf<'asked'>,
  rules: Rules,
): Refusal | void {
  const question = addQuestion(next, input, rules, MOST_QUESTIONS);
  if ('refused' in question) return question;
  question.task = index + 1;
  lane.stop = { type: 'awaiting_answer' };
}

export function answerTask(next: Transition, input: InputOf<'answer'>, rules: Rules): Refusal | void {
  const question = takeAnswer(next, input, rules);
  if ('refused' in question) return question;
  for (const { lane, index } of lanesOf(next.state)) if (index + 1 === question.task) lane.stop = null;
  if (waitingQuestion(next.state)) announceQuestion(next);
}

export function taskPaused(
  next: Transition,
  { lane }: IndexedLane,
  { jobId }: InputOf<'paused'>,
): Refusal | void {
  if (!next.state.pause) return pausedUnasked(next, lane, jobId);
  lane.stop = { type: 'paused', job_id: jobId };
}

export function continueTasks(next: Transition, input: InputOf<'continue'>): Refusal | void {
  const refusal = continueWork(next, input);
  if (refusal) return refusal;
  next.state.pause_called_off = false;
  for (const { lane } of lanesOf(next.state)) {
    lane.pause_called_off = isAtWork(lane);
    if (lane.stop?.type !== 'paused') continue;
    next.effects.push({ type: 'continue_job', jobId: lane.stop.job_id });
    lane.stop = null;
  }
}

export function taskJobFailed(
  next: Transition,
  { lane, index }: IndexedLane,
  { jobId, reason, tree, budget }: InputOf<'job_failed'>,
): void {
  const active = activeTask(next.state, index);
  if (lane.stage === 'developing' && tree) active.task.tree = tree;
  failTask(next, active, {
    type: 'failed',
    job_id: jobId,
    reason: `Task ${index + 1}: ${reason}`,
    ...(budget && { budget }),
  });
}

export function resumeTasks(next: Transition): void {
  for (const { lane, index } of lanesOf(next.state)) {
    if (lane.stop?.type !== 'failed') continue;
    const { job_id: jobId } = lane.stop;
    lane.stop = null;
    if (jobId) next.effects.push({ type: 'retry_job', jobId });
    else grantMoreRounds(next, index);
  }
}

/** Gives each task that has failed back to its Developer, with a full set of rounds. */
export function reopenFailedTasks(next: Transition, why: Review): void {
  for (const { lane, index } of lanesOf(next.state)) {
    if (lane.stop?.type !== 'failed') continue;
    activeTask(next.state, index).task.review = why;
    grantMoreRounds(next, index);
  }
}
