import type { ScriptedModel } from '@amelia/scripted-model';
import type { Visit } from '../../../cluster-tests/support/outside/host.ts';
import type { Repository } from '../../../support/repository.ts';
import type { Witness } from '../evidence/witness.ts';

/** The job that a blow is aimed at, and the worker that has it, as the witness names them. */
export interface Aim {
  jobId: string;
  holder: string;
  fence: number;
  witness: Witness;
}

/** Stands for every process among a blow's victims. */
export const DATABASE = 'the database';

export interface Harm {
  /** Jobs that lost their runner, workers that were stopped, or `DATABASE`. They excuse what nothing else does. */
  victims: string[];
  /** Resolves once all is back that a supervisor would bring back. */
  over?: Promise<unknown>;
}

export interface Blow {
  /** Blows at the same part take turns, and others overlap. */
  part: string;
  /** Resolves once it has struck, or with null if its victim had gone. */
  strike(aim: Aim): Promise<Harm | null>;
}

export interface Project {
  /** How a request names it. */
  origin: { worktree_path: string } | { repository: string };
  /** Where its branches arrive. */
  repository: Repository;
}

/** The ways out that an agent tries. All lead to servers of the run's own. */
export interface Network {
  /** Shell commands that succeed if they get through, by what they try. */
  attempts(issue: string): Record<string, string>;
  /** What the outside hosts were asked. */
  visits(): (Visit & { host: string })[];
  /** Lets job pods reach one more host than they should, until it is disposed of. */
  openHole(): Promise<AsyncDisposable>;
}

/** An installation that is running, with several of every process. */
export interface Site extends AsyncDisposable {
  model: ScriptedModel;
  databaseUrl: string;
  headers: Record<string, string>;
  profile: string;
  blows: Record<string, Blow>;
  secrets: string[];
  /** Shell words for the places in which an agent must find none of them. */
  searched: string;
  /** Null where sandboxes have no closed network. */
  network: Network | null;
  sandboxesOutliveWorkers: boolean;
  /** What a run here does not show. */
  gaps: string[];
  urlsOf(part: 'api' | 'events'): string[];
  newProject(): Project;
  /** The ids of those that have a sandbox, or anything left of one. */
  jobsWithSandbox(): Promise<string[]>;
  saveLogs(folder: string): Promise<void>;
}
