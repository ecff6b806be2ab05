import type { Environment } from '@amelia/contracts';
import type { PriceBook } from '@amelia/ledger';
import type { SandboxProvider } from '@amelia/sandbox';
import type { QueueName } from '@amelia/store';
import type { BaseCache, GitCredentials } from '@amelia/workspace';

export type WorkerRole = Exclude<QueueName, 'delivery'>;

export abstract class WorkerOptions {
  abstract readonly roles: readonly WorkerRole[];
  abstract readonly environment: Environment;
  /** Where models' keys are looked up, by the names that profiles give. */
  abstract readonly secrets: Readonly<Record<string, string | undefined>>;
  /** One person's server on their own machine, whose agent programs may use that person's logins. */
  abstract readonly isPersonal: boolean;
  /** Set in a server that lives for one command. Work that was owed before it waits for a lasting one. */
  abstract readonly temporary?: { runsLeftAlone: ReadonlySet<string> };
  abstract readonly sandboxes: SandboxProvider;
  abstract readonly gitCredentials: GitCredentials;
  abstract readonly bases: BaseCache;
  abstract readonly prices: PriceBook;
}

/** Delivery needs no sandbox and takes a moment, so every worker does it. */
export function queuesOf({ roles }: WorkerOptions): QueueName[] {
  return [...roles, 'delivery'];
}
