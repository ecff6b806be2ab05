import type {
  Assignment,
  Base,
  CheckResult,
  EvaluationAssignment,
  FollowUp,
  ForkOrigin,
  PlanDraft,
  PullRequest,
  Review,
  Verdict,
} from '@amelia/contracts';
import type { Clock, DeliveryCommand, DeliveryReport, RunCommand, RunReport } from './runs/input.ts';
import type { WorkflowState } from './state.ts';

/** What a person, or the server on their behalf, asks for. */
export type Command =
  | RunCommand
  | DeliveryCommand
  | { type: 'plan'; base: Base }
  | { type: 'start'; base: Base; by: string }
  /** A person's own plan, in place of the Architect's. */
  | { type: 'give_plan'; base: Base; plan: PlanDraft; start: boolean; by: string }
  | { type: 'approve'; planVersion: number | null; by: string }
  | { type: 'edit_plan'; planVersion: number; plan: PlanDraft; by: string }
  | {
      type: 'follow_up';
      followUp: Omit<FollowUp, 'verdicts'>;
      pullRequest: PullRequest;
      headCommit: string;
      original: Pick<EvaluationAssignment, 'plan' | 'planned_on'>;
      by: string;
    }
  | {
      type: 'fork';
      from: ForkOrigin;
      /** The other workflow as it is now, which may be far past the step. */
      source: WorkflowState;
      /** This workflow's copy of the step's job, what that job was told, and the checks that it ran. */
      jobId: string;
      assignment: Assignment;
      checks: CheckResult[];
      /** When the step ended. */
      storedAt: Date;
      by: string;
    }
  | { type: 'dismiss'; by: string }
  | { type: 'take' }
  | { type: 'announce' };

/** What a worker says of the job that it holds. No report can approve a plan or allow a change. */
export type Report =
  | RunReport
  | DeliveryReport
  | { type: 'planned'; plan: PlanDraft }
  | { type: 'developed'; summary: string; tree: string }
  | { type: 'tested'; checks: CheckResult[] }
  | { type: 'reviewed'; review: Review }
  | { type: 'tests_failed' }
  /** Files in `conflicts` that are text hold markers in `tree`. */
  | { type: 'merged'; tree: string; conflicts: string[] }
  | { type: 'evaluated'; verdicts: Verdict[] }
  /** Nothing was pushed, since the branch is now at `commit`. `tree` is the work merged with that. */
  | { type: 'overtaken'; commit: string; tree: string; conflicts: string[] };

/** Where tasks run side by side, the store says which of them the reporting job belongs to. No runner does. */
export type Input = (Command | Report) & { taskIndex?: number };
export type InputOf<Type extends Input['type']> = Extract<Input, { type: Type }>;

/** All that a decision needs besides the state and the input. */
export interface Rules extends Clock {
  maxReviewRounds: number;
  hasTestCommand: boolean;
}
