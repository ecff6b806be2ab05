import type { BudgetStop, PullRequest, Role, RunMessage } from '@amelia/contracts';

/** What a person can ask of any run. */
export type RunCommand =
  | { type: 'answer'; question: number | null; answer: string; by: string }
  | { type: 'steer'; message: RunMessage }
  | { type: 'pause'; by: string }
  | { type: 'continue'; by: string }
  | { type: 'cancel'; by: string }
  | { type: 'resume'; by: string };

/** What a worker can say of any job that has not got to its end. */
export type RunReport =
  | { type: 'asked'; jobId: string; callId: string; role: Role; question: string }
  | { type: 'paused'; jobId: string }
  | { type: 'job_failed'; jobId: string; reason: string; tree: string | null; budget?: BudgetStop };

/** What a person can decide in a run that delivers its work. */
export type DeliveryCommand =
  /** Of the plan or the protected change that is waiting. `planVersion` or `tree` says which is meant. */
  | { type: 'reject'; planVersion: number | null; tree?: string | null; feedback: string; by: string }
  | { type: 'allow'; tree: string; by: string };

export type DeliveryReport =
  /** Nothing was pushed, since these protected paths are touched, first by the commit with `firstTree`. */
  | {
      type: 'held';
      paths: string[];
      firstTree: string;
      /** That of the last commit, which is news where the worker has merged tasks to make it. */
      tree?: string;
    }
  | {
      type: 'delivered';
      branch: string | null;
      commit: string | null;
      tree: string;
      empty: boolean;
      pull_request?: PullRequest | null;
    };

export type DeliveryInput<Type> = Extract<DeliveryCommand | DeliveryReport, { type: Type }>;

export type SharedInput<Type> = Extract<RunCommand | RunReport, { type: Type }>;

export interface Clock {
  now: Date;
}
