import { Revocation } from '@amelia/contracts';
import { type EntityManager, type FindOptionsWhere, In } from 'typeorm';
import type { Database } from '../database/database.ts';
import { notify } from '../database/notifications.ts';
import { JobRow } from './entities.ts';
import type { QueueName } from './queue-names.ts';

/** The right to work on a job, until it is cancelled or claimed again. */
export interface Lease {
  jobId: string;
  runId: string;
  fence: number;
}

/** The job, if `$1` and `$2` are its id and current fence. The lock makes a cancel or claim wait its turn. */
export const LEASED_JOB = `
  SELECT id, run_id, role FROM jobs WHERE id = $1 AND fence = $2 AND status = 'running' FOR SHARE`;

export function leaseLost(): Revocation {
  return new Revocation('This job was cancelled, has ended, or belongs to another worker.');
}

function held({ jobId, fence }: Lease): FindOptionsWhere<JobRow> {
  return { id: jobId, fence, status: 'running' };
}

export async function endLease(
  manager: EntityManager,
  lease: Lease,
  status: 'waiting' | 'done' | 'failed',
): Promise<void> {
  const { affected } = await manager.update(JobRow, held(lease), { status, lease_expires_at: null });
  if (!affected) throw leaseLost();
}

export interface JobClaim {
  job: JobRow;
  lease: Lease;
  waitedSeconds: number;
}

// A job's place counts its repository's running jobs, and then those that have waited longer. So claims that race,
// and skip each other's job, still take turns. A job that is not dispatched would use up another's ticket.
const NEXT_IN_TURN = `
  SELECT free.id FROM (
    SELECT id FROM (
      SELECT id, run_id, origin_hash, status, dispatched_at, queued_at, number,
        row_number() OVER (PARTITION BY origin_hash ORDER BY status = 'queued', queued_at, number) AS place
      FROM jobs WHERE queue = $2 AND status IN ('queued', 'running') AND run_id <> ALL ($3)
      ORDER BY place) owed
    WHERE status = 'queued' AND dispatched_at IS NOT NULL
    ORDER BY place,
      (SELECT max(running_since) FROM jobs WHERE origin_hash = owed.origin_hash AND queue = $2) NULLS FIRST,
      queued_at, number) line,
    LATERAL (SELECT id FROM jobs WHERE id = line.id AND status = 'queued' FOR NO KEY UPDATE SKIP LOCKED) free
  LIMIT 1`;

// Not `RETURNING *`: a prepared statement fails once a newer replica's migration changes what it returns.
const CLAIM_NEXT = {
  name: 'claim_next_job',
  text: `
    UPDATE jobs SET status = 'running', fence = fence + 1, lease_expires_at = now() + make_interval(secs => $1)
    WHERE id = (${NEXT_IN_TURN}) AND status = 'queued'
    RETURNING id, number, run_id, role, queue, assignment, status, dispatches, dispatched_at, fence,
      lease_expires_at, resumed_at, created_at, date_part('epoch', now() - queued_at) AS waited`,
};

const RENEW = {
  name: 'renew_lease',
  text: `
    UPDATE jobs SET lease_expires_at = now() + make_interval(secs => $3)
    WHERE id = $1 AND fence = $2 AND status = 'running' RETURNING id`,
};

const IS_HELD = {
  name: 'is_lease_held',
  text: `SELECT FROM jobs WHERE id = $1 AND fence = $2 AND status = 'running'`,
};

const REQUEUE = {
  name: 'requeue_jobs',
  text: `
    UPDATE jobs SET status = 'queued', dispatched_at = NULL, lease_expires_at = NULL
    WHERE status = 'running' AND lease_expires_at < $1 OR $2 AND status IN ('queued', 'running') RETURNING id`,
};

const CLOCK = { name: 'read_clock', text: 'SELECT now(), pg_postmaster_start_time() AS started' };

export interface DatabaseClock {
  now: Date;
  started: Date;
}

/** Who runs a job. All times are the database's, so workers' clocks need not agree. */
export class Leases {
  constructor(private readonly database: Database) {}

  /**
   * The oldest job of the repository that has the fewest running from this queue, or among equals the one whose
   * last turn is longest ago. Null if none is waiting: a queue may deliver twice, or late.
   */
  async claimNext(
    queue: QueueName,
    seconds: number,
    exceptRuns: Iterable<string> = [],
  ): Promise<JobClaim | null> {
    const [row] = await this.database.run<JobRow & { waited: number }>(CLAIM_NEXT, [
      seconds,
      queue,
      [...exceptRuns],
    ]);
    if (!row) return null;
    const { waited, ...job } = row;
    return { job, lease: { jobId: job.id, runId: job.run_id, fence: job.fence }, waitedSeconds: waited };
  }

  async renew({ jobId, fence }: Lease, seconds: number): Promise<boolean> {
    return (await this.database.run(RENEW, [jobId, fence, seconds])).length > 0;
  }

  async isHeld(jobId: string, fence: number): Promise<boolean> {
    return (await this.database.run(IS_HELD, [jobId, fence])).length > 0;
  }

  isOwed(jobId: string): Promise<boolean> {
    return this.database.manager.existsBy(JobRow, { id: jobId, status: In(['queued', 'running']) });
  }

  async runsWithOwedJobs(): Promise<Set<string>> {
    const where = { status: In(['queued', 'running']) };
    const jobs = await this.database.manager.find(JobRow, { select: { run_id: true }, where });
    return new Set(jobs.map(({ run_id }) => run_id));
  }

  /** Hands the job back unfinished, for the next worker to go on with at once. */
  async release(lease: Lease): Promise<void> {
    const { manager } = this.database;
    await manager.update(JobRow, held(lease), {
      status: 'queued',
      dispatched_at: null,
      lease_expires_at: null,
    });
    await notify(manager, 'amelia_jobs');
  }

  async clock(): Promise<DatabaseClock> {
    const [clock] = await this.database.run<DatabaseClock>(CLOCK);
    if (!clock) throw new Error('The database did not tell the time');
    return clock;
  }

  async requeueExpired(by: Date): Promise<void> {
    const requeued = await this.database.run(REQUEUE, [by, false]);
    if (requeued.length > 0) await notify(this.database.manager, 'amelia_jobs');
  }

  /** For a process that knows that no other is alive, and need not wait for leases to expire. */
  async requeueAll(): Promise<void> {
    await this.database.run(REQUEUE, [null, true]);
  }
}
