import type {
  Approval,
  BudgetStop,
  FollowUp,
  Plan,
  ProtectedChange,
  PullRequest,
  Stage,
  Status,
  TaskProgress,
  WorkflowResult,
} from '@amelia/contracts';
import { INITIAL_RUN_STATE, type RunState } from './runs/state.ts';

/** Why a task has no job at work, while others may have. */
export type LaneStop =
  | { type: 'awaiting_answer' }
  | { type: 'paused'; job_id: string }
  /** With no job, it has run out of rounds. */
  | { type: 'failed'; job_id: string | null; reason: string; budget?: BudgetStop };

/** Where a task stands that runs side by side with others, from its start until its work is merged. */
export interface Lane {
  stage: 'developing' | 'testing' | 'reviewing' | 'awaiting_merge' | 'merging';
  stop: LaneStop | null;
  /** The files that it began with, or null for those of the base commit. */
  head_tree: string | null;
  /** The numbers of the earlier tasks whose work is not in those. */
  lacks: number[];
  /** As the workflow's own, for this task's runner. */
  pause_called_off: boolean;
}

export interface TaskState extends Omit<TaskProgress, 'activity'> {
  /** The files as the Developer last left them, or null before then. With no lane, they hold all earlier tasks too. */
  tree: string | null;
  /** Rounds that no longer count against the limit, because a person resumed after them. */
  rounds_forgiven: number;
  /** Its work goes into the next task's commit, since its own would keep a change that a person rejected. */
  folded?: boolean;
  lane?: Lane;
}

export interface ProtectedChangeState extends ProtectedChange {
  /** The tree of each commit. An approval holds for these alone. */
  trees: string[];
  /** The first of them that touches a protected path. */
  first_tree: string;
}

export interface FollowUpState extends FollowUp {
  /** How often it has moved onto people's commits since it began or was resumed. */
  catch_ups: number;
}

/** Where a fork goes on, once the plan that it was made under is approved. */
export interface ForkPoint {
  plan_version: number;
  job_id: string;
  stage: Stage;
  tasks: TaskState[];
  objections: string[];
}

/** Stored as it is. A field that an older state lacks is read from `INITIAL_STATE`; any other change needs a migration. */
export interface WorkflowState extends RunState<Stage> {
  /** False while it is queued, when it may plan but not ask for approval. */
  started: boolean;
  plan: Plan | null;
  /** Why people rejected earlier plans, oldest first. */
  feedback: string[];
  /** Plans in a row that the validator sent back. */
  invalid_plans: number;
  approval: Approval | null;
  tasks: TaskState[];
  /** The work so far of a failed workflow is being put on a branch. */
  taking: boolean;
  result: WorkflowResult | null;
  protected_change: ProtectedChangeState | null;
  /** Why people rejected changes to protected paths, oldest first. */
  objections: string[];
  pull_request: PullRequest | null;
  follow_up: FollowUpState | null;
  fork_point: ForkPoint | null;
}

export const INITIAL_STATE: WorkflowState = {
  ...INITIAL_RUN_STATE,
  started: false,
  plan: null,
  feedback: [],
  invalid_plans: 0,
  approval: null,
  tasks: [],
  taking: false,
  result: null,
  protected_change: null,
  objections: [],
  pull_request: null,
  follow_up: null,
  fork_point: null,
};

/** The stages in which a workflow waits for a person. It has no job under way, but for tasks beside one that asks. */
export const WAITING_STAGES: readonly Stage[] = [
  'awaiting_approval',
  'awaiting_answer',
  'awaiting_second_approval',
];

export function isAtWork(lane: Lane | undefined): lane is Lane {
  return lane !== undefined && lane.stop === null && lane.stage !== 'awaiting_merge';
}

export function statusOf({ stage, started, tasks }: WorkflowState): Status {
  if (stage === 'completed' || stage === 'failed' || stage === 'cancelled') return stage;
  if (!started) return 'pending';
  if (tasks.some(({ lane }) => isAtWork(lane))) return 'in_progress';
  return stage === 'paused' || WAITING_STAGES.includes(stage) ? 'blocked' : 'in_progress';
}
