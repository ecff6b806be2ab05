import { commitsOf, deliver, take } from './delivery.ts';
import type { InputOf, Rules } from './input.ts';
import {
  announceChange,
  changeToHold,
  heldChange,
  markAllowed,
  markRejected,
} from './runs/protected-change.ts';
import { isSideBySide } from './side-by-side/lanes.ts';
import { moveOn } from './side-by-side/schedule.ts';
import { reopenFailedTasks } from './side-by-side/stops.ts';
import { reopenWork } from './tasks.ts';
import type { Refusal, Transition } from './transition.ts';

export function held(next: Transition, { paths, firstTree, tree }: InputOf<'held'>): void {
  const trees = commitsOf(next.state).map(({ tree }) => tree);
  next.state.protected_change = {
    ...changeToHold(tree ?? trees.at(-1) ?? firstTree, paths),
    trees,
    first_tree: firstTree,
  };
  next.enter('awaiting_second_approval');
  announceChange(next);
}

export function allow(next: Transition, input: InputOf<'allow'>, rules: Rules): Refusal | void {
  const refusal = markAllowed(next, input, rules);
  if (refusal) return refusal;
  if (!next.state.taking) return deliver(next);
  next.enter('failed');
  return take(next);
}

export function rejectChange(next: Transition, input: InputOf<'reject'>): Refusal | void {
  const { state } = next;
  const change = heldChange(state);
  const refusal = markRejected(next, input);
  if (refusal) return refusal;

  state.objections.push(input.feedback);
  Object.assign(state, { taking: false, failure: null, result: null });
  const why = {
    approved: false,
    summary: 'A person rejected the change to these protected paths. Meet their objection.',
    comments: change.paths.map((path) => ({ path, message: 'This path is protected.' })),
  };
  // Unmerged work has no commits yet to fold. If one of them keeps the change, the delivery is held again.
  if (isSideBySide(state)) {
    reopenFailedTasks(next, why);
    return moveOn(next);
  }

  // Every commit is pushed, so a later one that takes the change back would not be enough.
  const worked = state.tasks.filter(({ status }) => status !== 'waiting');
  const first = worked.findIndex((task) => task.tree === change.first_tree);
  for (const task of worked.slice(first, -1)) task.folded = true;
  reopenWork(next, why);
}
