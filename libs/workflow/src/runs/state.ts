import type { Base, BudgetStop, Pause, Question, RunStage } from '@amelia/contracts';

export interface QuestionState<Stage = RunStage> extends Question {
  /** Where the work goes on once it is answered. */
  asker: { job_id: string; call_id: string; stage: Stage };
}

/** What `resume` does about a failure. All but the first are a workflow's. */
export type Remedy<Stage = RunStage> =
  | { type: 'retry_job'; job_id: string; stage: Stage }
  | { type: 'replan' }
  | { type: 'more_rounds' }
  | { type: 'resume_tasks' }
  | { type: 'redeliver' };

/** What the state of every kind of run has. */
export interface RunState<Stage = RunStage> {
  stage: Stage;
  base: Base | null;
  failure: { reason: string; remedy: Remedy<Stage>; budget?: BudgetStop; dismissed?: boolean } | null;
  questions: QuestionState<Stage>[];
  /** Set from the request on. If the job ends before it hears of it, the next one is held. */
  pause: Pause | null;
  /** Where the work goes on, while the stage is `paused`. */
  paused_job: { job_id: string; stage: Stage } | null;
  /** A pause was asked for, and called off before it took hold. */
  pause_called_off: boolean;
}

export const INITIAL_RUN_STATE: RunState<'pending'> = {
  stage: 'pending',
  base: null,
  failure: null,
  questions: [],
  pause: null,
  paused_job: null,
  pause_called_off: false,
};
