// Which blows hit which job. Nothing else excuses a repeated call, an estimate or a delay.
import type { StoredJob } from '../evidence/database.ts';
import type { Circumstances, Dossier } from '../evidence/gather.ts';
import type { BlowRecord } from '../evidence/logs.ts';
import { DATABASE } from '../sites/site.ts';

/** The "within seconds" in which a sandbox goes, with room for a machine that is short of processors. */
const STOPPING_MS = 15_000;
/** How long a process that was struck may go on as if it had not been, or take to find the database again. */
const AFTERMATH_MS = 3_000;

export interface Claim {
  holder: string;
  from: number;
  until: number;
  /** The job went back into the queue. */
  lost: boolean;
}

export function claimsOn({ id }: StoredJob, { writes }: Dossier): Claim[] {
  const changes = writes.filter(({ target, job_id }) => target === 'jobs' && job_id === id);
  return changes.flatMap(({ value, writer, at }, index) => {
    const end = changes[index + 1];
    return value === 'running'
      ? { holder: writer, from: at, until: end?.at ?? Infinity, lost: end?.value === 'queued' }
      : [];
  });
}

export function meets({ from, until }: BlowRecord, span: { from: number; until: number }): boolean {
  return from <= span.until && span.from <= until + AFTERMATH_MS;
}

export function struck(blow: BlowRecord, claim: Claim): boolean {
  return [claim.holder, DATABASE].some((one) => blow.victims.includes(one)) && meets(blow, claim);
}

/** Those that took a runner from the job. */
export function blowsAtRunner(job: StoredJob, workflow: Dossier, run: Circumstances): BlowRecord[] {
  const claims = run.sandboxesOutliveWorkers ? [] : claimsOn(job, workflow);
  // A restart of the database that a lease outlives costs nothing.
  const ended = (blow: BlowRecord, claim: Claim): boolean =>
    struck(blow, claim) && (claim.lost || blow.victims.includes(claim.holder));
  return run.blows.filter(
    (blow) => blow.victims.includes(job.id) || claims.some((claim) => ended(blow, claim)),
  );
}

/** By when all must be gone of a job that has ended. Its worker may have been in no state to see to it. */
export function deadlineOf(job: StoredJob, workflow: Dossier, { blows }: Circumstances): number {
  const endedAt =
    workflow.writes.findLast(({ target, job_id }) => target === 'jobs' && job_id === job.id)?.at ?? 0;
  const clearingUp = claimsOn(job, workflow).map((claim) => ({
    ...claim,
    from: endedAt,
    until: endedAt + STOPPING_MS,
  }));
  const delays = blows.filter((blow) => clearingUp.some((claim) => struck(blow, claim)));
  return Math.max(endedAt, ...delays.map(({ until }) => until)) + STOPPING_MS;
}

export function lingers(job: StoredJob, workflow: Dossier, run: Circumstances): string | false {
  const lastSeenAt = workflow.sandboxes.find(({ jobId }) => jobId === job.id)?.lastSeenAt ?? 0;
  const lateMs = Math.round(lastSeenAt - deadlineOf(job, workflow, run));
  return lateMs > 0 && `the sandbox of job ${job.id} was there ${lateMs} ms past its deadline`;
}
