import type { WorkflowEvent } from './events.ts';
import type { Checkpoint } from './job.ts';
import type { JournalEntry } from './journal.ts';
import type { TokenCounts, Usd } from './usage.ts';

/** A journal's entry, with its place and the time at which it was stored. */
export interface RecordedEntry {
  readonly position: number;
  readonly at: Date;
  readonly entry: JournalEntry;
}

/** A row of the ledger. */
export interface RecordedCall extends TokenCounts {
  readonly id: string;
  readonly job_id: string;
  /** The sub-agent that the sandbox said was asking. */
  readonly agent_id: string | null;
  readonly model: string;
  readonly cost_usd: Usd | null;
  readonly price_source: string;
  readonly estimated: boolean;
  readonly opened_at: Date;
}

export interface RecordedJob {
  readonly id: string;
  readonly role: string;
  readonly status: string;
  readonly created_at: Date;
  /** The task of the plan that it develops or reviews, from 1. */
  readonly plan_task?: number;
  /** The files that it started from, and those of its HEAD. Null stands for the base commit's. */
  readonly start_tree: string | null;
  readonly head_tree: string | null;
  /** The work was merged with other people's commits after this job, so its files rest on an earlier base. */
  readonly on_earlier_base: boolean;
  readonly journal_length: number;
  /** How many of its first entries a fork took over from another run. */
  readonly copied_entries: number;
  /** The journal's position of each of its steps. */
  readonly step_positions: readonly number[];
  /** The agent of each entry. Empty as long as all are the main agent's. */
  readonly owners: readonly string[];
  /** Oldest first. */
  readonly checkpoints: readonly Checkpoint[];
}

/** All that is stored of a run, as it stood at one moment. What can be large is read as it is asked for. */
export interface RunRecord {
  readonly jobs: readonly RecordedJob[];
  /** Oldest first. */
  readonly calls: readonly RecordedCall[];
  entriesOf(job: RecordedJob, agent: string, from?: number, to?: number): AsyncIterable<RecordedEntry>;
  /** The few entries from which `AgentTree` comes to the same state as from all. */
  treeEntries(job: RecordedJob): AsyncIterable<RecordedEntry>;
  /** Without those that repeat each step. */
  events(): AsyncIterable<WorkflowEvent>;
}
