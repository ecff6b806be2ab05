import type { Assignment, BudgetStop, EventDraft, EventType, Role } from '@amelia/contracts';
import type { Remedy, RunState } from './state.ts';

/** A task's files. */
export interface TaskWork {
  tree: string;
  /** Present while they are not merged with the tasks before: the files that it began with, or null for the base's. */
  head_tree?: string | null;
}

export interface Delivery {
  kind: 'deliver';
  /** One for each task that has work. Only those that are taken can be unreviewed or unmerged. */
  commits: (TaskWork & { title: string; summary: string; reviewed: boolean })[];
  /** A person asked for this from a failed workflow, so it goes to a branch whatever the profile says. */
  taken: boolean;
  /** A person has allowed these very commits to touch protected paths. */
  allowed?: boolean;
}

/** A task's approved work is to be merged onto that of all tasks before it. */
export interface Merge extends Required<TaskWork> {
  kind: 'merge';
  task_index: number;
  onto: string;
}

export interface AgentOrder {
  role: Role;
  assignment: Assignment;
}

export type JobOrder = AgentOrder | { role: 'delivery'; assignment: Delivery | Merge };

export type Effect =
  | { type: 'enqueue'; job: JobOrder }
  | { type: 'retry_job'; jobId: string }
  | { type: 'continue_job'; jobId: string }
  | { type: 'end_job'; jobId: string }
  | { type: 'cancel_jobs' };

export interface Refusal {
  refused: string;
  /** Set if the input itself will not do, whatever the state. */
  problems?: string[];
}

/** The outcome of one input: a private copy of the state, and all that must be stored with it. */
export abstract class RunTransition<State extends RunState = RunState> {
  /** What its events and refusals call the run. */
  abstract readonly noun: 'workflow' | 'run';
  readonly state: State;
  readonly events: EventDraft[] = [];
  readonly effects: Effect[] = [];

  constructor(from: State) {
    this.state = JSON.parse(JSON.stringify(from)) as State;
  }

  emit(type: EventType, message: string, data: Record<string, unknown> = {}, agent = 'system'): void {
    this.events.push({ event_type: type, agent, message, data });
  }

  enter(stage: State['stage']): void {
    if (this.state.stage === stage) return;
    this.state.stage = stage;
    this.emit('stage_changed', `Stage: ${stage.replaceAll('_', ' ')}`, { stage });
  }

  enqueue(job: JobOrder): void {
    this.effects.push({ type: 'enqueue', job });
  }

  dropPause(): void {
    this.state.pause = null;
    this.state.paused_job = null;
  }

  fail(reason: string, remedy: Remedy<State['stage']>, budget?: BudgetStop): void {
    this.dropPause();
    this.state.failure = { reason, remedy, ...(budget && { budget }) };
    this.enter('failed');
    this.emit(`${this.noun}_failed`, reason, { reason, ...(budget && { budget_stop: budget }) });
  }
}
