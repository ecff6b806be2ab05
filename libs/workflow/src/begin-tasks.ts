import type { Plan } from '@amelia/contracts';
import { runsSideBySide } from './side-by-side/dependencies.ts';
import { moveOn } from './side-by-side/schedule.ts';
import type { ForkPoint } from './state.ts';
import { beginNextTask, unbegunTask } from './tasks.ts';
import type { Transition } from './transition.ts';

export function beginTasks(next: Transition, plan: Plan): void {
  const point = next.state.fork_point;
  next.state.fork_point = null;
  // A fork's work so far was done under one plan, and is of no use under another.
  if (point?.plan_version === plan.version) return goOnFrom(next, point);
  next.state.tasks = plan.tasks.map(unbegunTask);
  if (runsSideBySide(plan)) moveOn(next);
  else beginNextTask(next);
}

function goOnFrom(next: Transition, { job_id: jobId, stage, tasks, objections }: ForkPoint): void {
  Object.assign(next.state, { tasks, objections });
  next.effects.push({ type: 'retry_job', jobId });
  next.enter(stage);
}
