import { LIMITS, namedTasks } from '@amelia/contracts';
import { announceQuestion } from '../runs/questions.ts';
import { enterPause } from '../runs/steering.ts';
import { isAtWork, type Lane, type WorkflowState } from '../state.ts';
import { beginNextTask, beginRound } from '../tasks.ts';
import type { Transition } from '../transition.ts';
import { dependenciesOf, tasksBefore } from './dependencies.ts';
import { firstUnfinished, lanesOf } from './lanes.ts';
import { mergeNext } from './merging.ts';

type Start = Pick<Lane, 'head_tree' | 'lacks'>;

/** Follows every change of a lane: merges what is next, begins what is ready, and gives the workflow its stage. */
export function moveOn(next: Transition): void {
  const { state } = next;
  mergeNext(next);
  const last = state.tasks.at(-1);
  if (firstUnfinished(state) === state.tasks.length - 1 && !last?.lane) {
    if (last?.status === 'waiting') beginNextTask(next);
    return;
  }
  beginReadyTasks(next);
  enterCommonStage(next);
}

function beginReadyTasks(next: Transition): void {
  const { state } = next;
  for (const [index, task] of state.tasks.entries()) {
    // One that has stopped keeps its place, since it goes on without asking for another.
    const places = lanesOf(state).filter(({ lane }) => lane.stage !== 'awaiting_merge');
    if (places.length >= LIMITS.tasksAtOnce) return;
    const start = task.status === 'waiting' && startOf(state, index);
    if (!start) continue;
    task.status = 'active';
    task.lane = { ...start, stage: 'developing', stop: null, pause_called_off: false };
    beginRound(next, index);
  }
}

/** Files that hold all that a task depends on: the merged work, or else a task's that only waits to be merged. */
function startOf(state: WorkflowState, index: number): Start | null {
  if (!state.plan) throw new Error('There is no plan to work on');
  const needed = dependenciesOf(state.plan, index);
  const merged = firstUnfinished(state);
  const number = Math.max(merged, ...needed);
  const source = state.tasks[number - 1];
  if (number > merged && source?.lane?.stage !== 'awaiting_merge') return null;
  const lacks = [...(source?.lane?.lacks ?? []), ...tasksBefore(index).slice(number)];
  return needed.some((one) => lacks.includes(one)) ? null : { head_tree: source?.tree ?? null, lacks };
}

/** A question comes first, so that it is not kept from people. Else the task that is furthest behind decides. */
function enterCommonStage(next: Transition): void {
  const { state } = next;
  const lanes = lanesOf(state).map(({ lane }) => lane);
  if (lanes.some(({ stop }) => stop?.type === 'awaiting_answer')) {
    if (state.stage === 'awaiting_answer') return;
    next.enter('awaiting_answer');
    return announceQuestion(next);
  }
  const stages = lanes.filter(isAtWork).map(({ stage }) => stage);
  if (stages.length > 0)
    return next.enter(
      (['developing', 'testing'] as const).find((one) => stages.includes(one)) ?? 'reviewing',
    );
  if (state.pause && lanes.some(({ stop }) => stop?.type === 'paused')) return enterPause(next, state.pause);
  failWorkflow(next);
}

function failWorkflow(next: Transition): void {
  const failures = lanesOf(next.state).flatMap(({ lane: { stop }, index }) =>
    stop?.type === 'failed' ? { ...stop, number: index + 1 } : [],
  );
  // A resume is of no use before the budget is raised, so that is the failure to show.
  const shown = failures.find(({ budget }) => budget) ?? failures[0];
  if (!shown) throw new Error('No task is at work, and none has stopped');
  const others = failures.filter((one) => one !== shown).map(({ number }) => number);
  const reason = others.length > 0 ? `${shown.reason} Also failed: ${namedTasks(others)}.` : shown.reason;
  next.fail(reason, { type: 'resume_tasks' }, shown.budget);
}
