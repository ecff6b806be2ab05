import type {
  EgressGrant,
  EventType,
  Finding,
  JobHost,
  JobSpec,
  McpGrant,
  ModelGrant,
  Profile,
} from '@amelia/contracts';

export type SandboxNews = Extract<
  EventType,
  'sandbox_waiting' | 'sandbox_adopted' | 'sandbox_confined' | 'sandbox_unconfined'
>;

export interface SandboxRequest {
  readonly runId: string;
  readonly jobId: string;
  readonly role: string;
  /** The number of the worker's lease on the job. A later lease has a higher one. */
  readonly fence: number;
  /** Counts this lease's sandboxes, from 1. */
  readonly attempt: number;
  readonly profile: Profile;
  readonly host: JobHost;
  /** As in the host's spec. */
  readonly source: JobSpec['source'];
  /** The user's folder that the job works in, if it gets no copy. Only a local sandbox can reach one. */
  readonly folder?: string;
  readonly grant: ModelGrant;
  /** The agent is a program that runs on a person's own login. */
  readonly usesLogin: boolean;
  readonly mcp: readonly McpGrant[];
  /** Holds only where the sandbox has a closed network. */
  readonly egress: EgressGrant;
  /** Tells whoever watches the run. */
  announce(news: SandboxNews, message: string): void;
}

/** One job's runner and proxy. */
export interface Sandbox {
  /**
   * How the runner ended, in one line, with the tail of its stderr. Rejects with an `AmeliaError` if
   * another sandbox would fare no better, or another worker has this one.
   */
  readonly exited: Promise<string>;
  /** Ends every process, closes the proxy (which settles its calls) and removes the files. May be repeated. */
  stop(): Promise<void>;
  /** Lets the next worker adopt the sandbox where one can, and stops it where not. */
  leave(): Promise<void>;
}

export interface JobStandings {
  /** A worker has the job under this very lease. */
  isHeld(jobId: string, fence: number): Promise<boolean>;
  /** The job is running, or waits for a worker. */
  isOwed(jobId: string): Promise<boolean>;
}

/** A job got a warm sandbox, found none ready, or needs another kind. */
export type PoolOutcome = 'hit' | 'empty' | 'unsuited';

export interface PoolStanding {
  readonly ready: number;
  /** More will soon be ready. */
  readonly isFilling: boolean;
}

/** Sandboxes that are started before their jobs exist. All workers share them. */
export interface WarmPool {
  /** Hears of each job that needs a new sandbox. */
  onDemand: (outcome: PoolOutcome) => void;
  /** Takes the pool a step towards its size, and says how it found it. */
  tend(): Promise<PoolStanding>;
}

export interface SandboxProvider {
  readonly pool?: WarmPool;
  /** Whatever an earlier fence of the same job left running is adopted, or stopped first. */
  start(request: SandboxRequest): Promise<Sandbox>;
  /** Ends and removes what dead workers left, and no worker will adopt. */
  collect(jobs: JobStandings): Promise<void>;
  /** Whether the profile's jobs could run, and how closed in they would be. */
  check(profile: Profile): Promise<Finding[]>;
}
