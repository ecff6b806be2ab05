import {
  checkPassed,
  type Stage,
  type TaskProgress,
  type WorkflowDetail,
  type WorkflowEvent,
} from '@amelia/contracts';

export interface Phase {
  label: string;
  state: 'done' | 'running' | 'waiting' | 'failed' | 'stopped' | 'skipped' | 'ahead';
  /** The workflow is in this phase, or stopped in it. */
  current: boolean;
}

/** In order, each with its stages. Any other stage interrupts one of these. */
const PHASES: [label: string, ...stages: Stage[]][] = [
  ['Plan', 'planning', 'validating', 'evaluating'],
  ['Approve', 'awaiting_approval'],
  ['Develop', 'developing'],
  ['Test', 'testing'],
  ['Review', 'reviewing'],
  ['Deliver', 'delivering', 'awaiting_second_approval'],
];

const STATE_OF_CURRENT: Record<WorkflowDetail['status'], Phase['state']> = {
  pending: 'running',
  in_progress: 'running',
  blocked: 'waiting',
  completed: 'done',
  failed: 'failed',
  cancelled: 'stopped',
};

type Facts = Pick<WorkflowDetail, 'status' | 'stage' | 'plan' | 'progress' | 'follow_up'>;

/** How far a workflow has come. Where it has stopped or waits, its events say in which phase. */
export function phasesOf(
  { status, stage, plan, progress, follow_up }: Facts,
  events: readonly WorkflowEvent[],
): Phase[] {
  const passed = events
    .filter(({ event_type }) => event_type === 'stage_changed')
    .map(({ data }) => data.stage);
  const reached = [...passed, stage]
    .map((one) => PHASES.findIndex(([, ...stages]) => stages.includes(one as Stage)))
    .findLast((index) => index >= 0);

  const stateOf = (index: number): Phase['state'] => {
    if (status === 'completed') return 'done';
    if (stage === 'pending') return plan && index === 0 ? 'done' : 'ahead';
    if (reached === undefined || index > reached) return 'ahead';
    if (index < reached) return 'done';
    return stage === 'awaiting_answer' || stage === 'paused' ? 'waiting' : STATE_OF_CURRENT[status];
  };
  const phases = PHASES.map(([label], index): Phase => {
    const state = stateOf(index);
    const current = state !== 'done' && state !== 'ahead';
    return {
      label,
      current,
      state: label === 'Test' && state === 'done' ? outcomeOfChecks(progress) : state,
    };
  });
  // A follow-up round weighs feedback in place of a plan, and nobody approves it.
  return follow_up
    ? phases.toSpliced(1, 1).map((phase, index) => (index ? phase : { ...phase, label: 'Evaluate' }))
    : phases;
}

/** Being past the tests is not the same as passing them. */
function outcomeOfChecks(progress: TaskProgress[]): Phase['state'] {
  const sideBySide = progress.filter(({ activity }) => activity);
  const latest = sideBySide.length > 0 ? sideBySide : progress.filter(({ round }) => round > 0).slice(-1);
  const checks = latest.flatMap((task) => task.checks);
  if (!checks.every(checkPassed)) return 'failed';
  return checks.some(({ kind }) => kind !== 'setup') ? 'done' : 'skipped';
}
