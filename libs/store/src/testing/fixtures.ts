import { randomUUID } from 'node:crypto';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type Actor,
  type Charge,
  type MeterReading,
  type Notice,
  PROFILE_DEFAULTS,
  type ServerSettings,
  type Usd,
} from '@amelia/contracts';
import type { Command, Report } from '@amelia/workflow';
import { afterAll } from 'vitest';
import { Settings } from '../configuration/settings.ts';
import { Database } from '../database/database.ts';
import { type JobClaim, type Lease, Leases } from '../jobs/leases.ts';
import type { QueueName } from '../jobs/queue-names.ts';
import { type NewWorkflow, Workflows } from '../workflows/workflows.ts';

export const by = 'tester';
export const actor: Actor = { name: by, ids: [], via: 'database', address: null };

export const start: Command = { type: 'start', base: { commit: 'a'.repeat(40), branch: 'trunk' }, by };
export const planned: Report = {
  type: 'planned',
  plan: { goal: 'Goal', tasks: [{ title: 'A', description: 'Do it', files: [] }] },
};

export const reading: MeterReading = {
  model: 'm',
  tokens: { input_tokens: 3, output_tokens: 5, cache_read_tokens: 0, cache_creation_tokens: 0 },
  cache_creation_1h_tokens: 0,
  reported_cost_usd: null,
  estimated: false,
};

export function charge(cost_usd: Usd | null): Charge {
  return { cost_usd, source: cost_usd ? 'price_list' : 'unknown', rates: null };
}

export function notice(text: string): Notice {
  return { type: 'notice', kind: 'nudge', text };
}

/** An embedded database for the tests of one file. By default it has room for all their runs at once. */
export async function temporaryDatabase(
  settings: Partial<ServerSettings> = { max_concurrent: 100 },
): Promise<Database> {
  const folder = await mkdtemp(join(tmpdir(), 'amelia-store-'));
  const directory = join(folder, 'database');
  // Making one takes several seconds, so a suite that has made one lends it.
  const template = process.env.AMELIA_E2E_DATABASE_TEMPLATE;
  if (template) await cp(template, directory, { recursive: true });
  const database = await Database.open({ kind: 'embedded', directory });
  afterAll(async () => {
    await database.close();
    await rm(folder, { recursive: true });
  });
  await new Settings(database).update(settings, actor);
  return database;
}

/** On a worktree of its own, unless it is given a repository. */
export function newWorkflow(fields: Partial<NewWorkflow> = {}): NewWorkflow {
  return {
    issue_id: randomUUID(),
    title: 'Title',
    description: '',
    worktree_path: fields.repository ? null : `/${randomUUID()}`,
    worktree_name: 'x',
    repository: null,
    base_branch: null,
    profile_name: 'p',
    driver_override: null,
    profile: PROFILE_DEFAULTS,
    instructions: null,
    by,
    ...fields,
  };
}

/** Claims as a worker would if there were no other run. Null if this one has no job to give. */
export async function claimJobOf(database: Database, runId: string, seconds = 60): Promise<JobClaim | null> {
  const [jobs] = await database.manager.query<[{ queue: QueueName }[]]>(
    'UPDATE jobs SET dispatched_at = coalesce(dispatched_at, now()) WHERE run_id = $1 RETURNING queue',
    [runId],
  );
  const others = await database.manager.query<{ id: string }[]>('SELECT id FROM runs WHERE id <> $1', [
    runId,
  ]);
  const otherIds = others.map(({ id }) => id);
  for (const queue of new Set(jobs.map((job) => job.queue))) {
    const claim = await new Leases(database).claimNext(queue, seconds, otherIds);
    if (claim) return claim;
  }
  return null;
}

export async function nextLease(database: Database, runId: string, seconds?: number): Promise<Lease> {
  const claim = await claimJobOf(database, runId, seconds);
  if (!claim) throw new Error('The run has no job that is queued');
  return claim.lease;
}

/** Starts a workflow, and claims its Architect's job. */
export async function claimedJob(
  database: Database,
  fields?: Partial<NewWorkflow>,
  seconds?: number,
): Promise<Lease> {
  return nextLease(database, await new Workflows(database).create(newWorkflow(fields), start), seconds);
}
