import type { DevelopmentAssignment, ReviewAssignment } from '@amelia/contracts';
import type { InputOf } from './input.ts';
import { askApproval } from './planning.ts';
import { runsSideBySide } from './side-by-side/dependencies.ts';
import type { TaskState } from './state.ts';
import { unbegunTask } from './tasks.ts';
import type { Refusal, Transition } from './transition.ts';

/**
 * Begins a workflow where another one once stood. An approval names one workflow and is never copied,
 * so a fork from past the plan asks for its own before any agent goes on.
 */
export function fork(next: Transition, input: InputOf<'fork'>): Refusal | void {
  const { state } = next;
  const { from, source, jobId, assignment, storedAt, by } = input;
  if (source.follow_up || assignment.kind === 'evaluate') {
    return {
      refused:
        'A follow-up round cannot be forked, since it works on its pull request. Ask for changes there, or fork the workflow that opened it.',
    };
  }
  if (assignment.kind === 'work' || assignment.kind === 'critique' || assignment.kind === 'accompany')
    return { refused: 'Only a workflow can be forked.' };
  if (assignment.kind === 'consult' || assignment.kind === 'brainstorm' || assignment.kind === 'review_part')
    return { refused: 'This step is of a consultation. Fork at a step of the agent that asked for it.' };
  if (assignment.kind !== 'plan' && runsSideBySide(assignment.plan)) {
    return {
      refused:
        "This plan's tasks run side by side, so one agent's step does not tell where the others stood. Fork at a step of the Architect.",
    };
  }
  state.started = true;
  state.base = source.base;
  state.questions = source.questions.filter(({ answer }) => answer && new Date(answer.at) <= storedAt);
  next.emit('workflow_forked', `${by} forked workflow ${from.workflow_id} at step ${from.step}`, {
    by,
    from,
  });
  next.emit('workflow_started', `${by} started the workflow`, { by, base: state.base });

  if (assignment.kind === 'plan') {
    state.feedback = assignment.feedback;
    next.effects.push({ type: 'retry_job', jobId });
    return next.enter('planning');
  }
  state.plan = assignment.plan;
  state.feedback = source.feedback;
  state.fork_point = {
    plan_version: assignment.plan.version,
    job_id: jobId,
    stage: assignment.kind === 'develop' ? 'developing' : 'reviewing',
    tasks: tasksAt(assignment, input),
    objections: assignment.objections ?? [],
  };
  askApproval(next);
}

/** A task that is done never changes again, and a job's assignment holds all about its own task. */
function tasksAt(
  assignment: DevelopmentAssignment | ReviewAssignment,
  { source, checks }: InputOf<'fork'>,
): TaskState[] {
  const { plan, task_index, round, tree, last_review: review, objections } = assignment;
  const soFar =
    assignment.kind === 'review'
      ? { tree, summary: assignment.developer_summary, checks }
      : { tree: round > 1 ? tree : null, checks: assignment.last_checks };
  const done = source.tasks
    .slice(0, task_index)
    .map((task) => ({ ...task, folded: objections && task.folded }));
  const [own, ...waiting] = plan.tasks.slice(task_index).map(unbegunTask);
  if (!own || done.length !== task_index) throw new Error("The job's task is not among the workflow's");
  return [
    ...done,
    { ...own, ...soFar, status: 'active', round, rounds_forgiven: round - 1, review },
    ...waiting,
  ];
}
