import { LIMITS } from '@amelia/contracts';
import { beginTasks } from './begin-tasks.ts';
import { conflictComments, UNMARKED_CONFLICTS } from './conflicts.ts';
import type { InputOf } from './input.ts';
import type { FollowUpState } from './state.ts';
import { reopenWork, reviewAgain } from './tasks.ts';
import type { Refusal, Transition } from './transition.ts';
import { planFor, validateVerdicts } from './verdicts.ts';

export function beginFollowUp(
  next: Transition,
  { followUp, pullRequest, headCommit, original, by }: InputOf<'follow_up'>,
): Refusal | void {
  const { state } = next;
  const { follows, round, points } = followUp;
  if (state.plan) return { refused: 'This workflow has a plan of its own.' };
  if (points.length === 0 || points.length > LIMITS.followUpPoints) {
    return { refused: `A round takes from 1 to ${LIMITS.followUpPoints} points, not ${points.length}.` };
  }
  if (new Set(points.map(({ id }) => id)).size < points.length)
    return { refused: 'A round takes each point once.' };

  state.started = true;
  state.base = { commit: headCommit, branch: pullRequest.branch };
  state.pull_request = pullRequest;
  state.follow_up = { ...followUp, verdicts: null, catch_ups: 0 };
  next.emit('workflow_started', `${by} started follow-up round ${round}`, {
    by,
    base: state.base,
    follows,
    round,
  });
  next.enter('evaluating');
  next.enqueue({ role: 'evaluator', assignment: { kind: 'evaluate', ...original, points } });
}

export function evaluated(next: Transition, { verdicts }: InputOf<'evaluated'>): Refusal | void {
  const followUp = followUpOf(next);
  const { round, points } = followUp;
  const problems = validateVerdicts(points, verdicts);
  if (problems.length > 0) return { refused: problems.join(' ') };

  followUp.verdicts = points.flatMap(({ id }) => verdicts.filter(({ point_id }) => point_id === id));
  const accepted = verdicts.filter(({ verdict }) => verdict === 'implement').length;
  next.emit(
    'feedback_evaluated',
    `Points to implement: ${accepted} of ${points.length}`,
    { round, verdicts: followUp.verdicts.map(({ point_id, verdict }) => ({ point_id, verdict })) },
    'evaluator',
  );
  const plan = planFor(round, points, verdicts);
  if (plan) return beginTasks(next, (next.state.plan = { ...plan, version: 1 }));
  next.enter('completed');
  next.emit('workflow_completed', 'No point calls for a change, so nothing was pushed');
}

/** The merged files are a tree that nobody has tested or reviewed, so they go round again. */
export function overtaken(
  next: Transition,
  { commit, tree, conflicts }: InputOf<'overtaken'>,
): Refusal | void {
  const { base, tasks, follow_up: followUp } = next.state;
  const [task] = tasks;
  if (!followUp || !base || !task) return { refused: 'Only a follow-up round adds to a branch.' };
  if (followUp.catch_ups >= LIMITS.catchUps) {
    const reason = `People kept pushing to ${base.branch} while this round was tested, so nothing was pushed. Resume it once the branch is quiet.`;
    return next.fail(reason, { type: 'redeliver' });
  }
  followUp.catch_ups += 1;
  base.commit = commit;
  task.tree = tree;
  next.state.protected_change = null;
  const named = conflicts.slice(0, LIMITS.reviewComments);
  next.emit('branch_moved', `People have pushed to ${base.branch}, so the work moves onto their commits`, {
    commit,
    conflicts: named,
  });
  if (conflicts.length === 0) return reviewAgain(next);
  reopenWork(next, {
    approved: false,
    summary: `People pushed to the branch meanwhile. Their commits are now HEAD, and the work was merged with them. Resolve the conflicts, keeping what they did. ${UNMARKED_CONFLICTS}`,
    comments: conflictComments(named),
  });
}

function followUpOf({ state }: Transition): FollowUpState {
  if (!state.follow_up) throw new Error('This workflow is no follow-up round');
  return state.follow_up;
}
