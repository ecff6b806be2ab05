import { LIMITS, type Pause } from '@amelia/contracts';
import type { Clock, SharedInput } from './input.ts';
import type { Refusal, RunTransition } from './transition.ts';

export function sendMessage(
  next: RunTransition,
  { message }: SharedInput<'steer'>,
  most: number = LIMITS.messages,
): Refusal | void {
  const { number, by, text, to } = message;
  if (number > most) return { refused: `A ${next.noun} takes at most ${most} messages.` };
  const data = { number, by, text, ...(to && { to }) };
  next.emit('message_sent', `${by} sent message ${number}${to ? ` to ${to}` : ''}: ${text}`, data);
}

/** Only asks: the job goes on until its agent is between two steps. */
export function pause(next: RunTransition, { by }: SharedInput<'pause'>, { now }: Clock): Refusal | void {
  const { state } = next;
  if (state.pause) return { refused: `${state.pause.by} has already asked for a pause.` };
  state.pause = { by, at: now.toISOString() };
  next.emit('pause_requested', `${by} asked for a pause after this step`, { by });
}

export function paused(next: RunTransition, { jobId }: SharedInput<'paused'>): Refusal | void {
  const { state } = next;
  if (!state.pause) return pausedUnasked(next, state, jobId);
  state.paused_job = { job_id: jobId, stage: state.stage };
  enterPause(next, state.pause);
}

/** A runner cannot get a fresh sandbox at will, only where it may have missed that a pause was called off. */
export function pausedUnasked(
  next: RunTransition,
  runner: { pause_called_off: boolean },
  jobId: string,
): Refusal | void {
  if (!runner.pause_called_off) return { refused: 'Nobody asked for a pause.' };
  runner.pause_called_off = false;
  next.effects.push({ type: 'continue_job', jobId });
}

export function enterPause(next: RunTransition, { by }: Pause): void {
  next.enter('paused');
  next.emit(`${next.noun}_paused`, `${by} paused the ${next.noun}`, { by });
}

export function continueWork(next: RunTransition, { by }: SharedInput<'continue'>): Refusal | void {
  const { state } = next;
  const job = state.paused_job;
  if (!state.pause) return { refused: `Cannot continue: this ${next.noun} is not paused.` };
  next.dropPause();
  state.pause_called_off = !job;
  next.emit(`${next.noun}_continued`, `${by} continued the ${next.noun}`, { by });
  if (!job) return;
  next.effects.push({ type: 'continue_job', jobId: job.job_id });
  next.enter(job.stage);
}
