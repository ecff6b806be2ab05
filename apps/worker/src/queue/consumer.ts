import { AmeliaError, messageOf, Revocation } from '@amelia/contracts';
import { errorFields, Log, logAbout, Metrics, Routine } from '@amelia/service';
import {
  isOutage,
  type JobClaim,
  type JobReport,
  type JobRow,
  type Lease,
  leaseLost,
  Leases,
  Notifications,
  type QueueName,
  Queues,
  Runs,
} from '@amelia/store';
import { Injectable } from '@nestjs/common';
import { AgentJobs } from '../agents/agent-jobs.ts';
import { DeliveryJobs } from '../delivery/delivery-jobs.ts';
import { persistently } from '../persistently.ts';
import { queuesOf, WorkerOptions } from '../worker-options.ts';

const RENEWALS_PER_LEASE = 4;

/** Takes tickets, and holds each job's lease from its claim until its report is stored. */
@Injectable()
export class Consumer {
  readonly #revokers = new Map<Lease, AbortController>();
  readonly #working = new Set<Promise<void>>();
  readonly #stopping = new AbortController();

  constructor(
    private readonly queues: Queues,
    private readonly leases: Leases,
    private readonly runs: Runs,
    private readonly notifications: Notifications,
    private readonly agents: AgentJobs,
    private readonly deliveries: DeliveryJobs,
    private readonly options: WorkerOptions,
    private readonly log: Log,
    private readonly metrics: Metrics,
  ) {}

  get jobsInHand(): number {
    return this.#revokers.size;
  }

  async start(): Promise<void> {
    await this.notifications.listen('amelia_cancels', (runId) => {
      for (const [lease, revoker] of this.#revokers) if (lease.runId === runId) revoker.abort(leaseLost());
    });
    for (const queue of queuesOf(this.options)) {
      await this.queues.consume(queue, this.options.environment.AMELIA_WORKER_CONCURRENCY, async () => {
        const working = this.#takeTurn(queue);
        this.#working.add(working);
        await working;
        this.#working.delete(working);
      });
    }
  }

  /** Hands back the jobs in hand, so that the next worker goes on without a wait. */
  async stop(): Promise<void> {
    this.#stopping.abort(leaseLost());
    await Promise.all(this.#working);
  }

  async #takeTurn(queue: QueueName): Promise<void> {
    if (this.#stopping.signal.aborted) return;
    const { environment, temporary } = this.options;
    let claim: JobClaim | null = null;
    try {
      claim = await this.leases.claimNext(queue, environment.AMELIA_LEASE_SECONDS, temporary?.runsLeftAlone);
      if (claim) await this.#hold(claim);
    } catch (error) {
      this.log.warn(
        { queue, run_id: claim?.job.run_id, job_id: claim?.job.id, ...errorFields(error) },
        'A job was dropped, and will be taken up again',
      );
    }
  }

  async #hold({ job, lease, waitedSeconds }: JobClaim): Promise<void> {
    const seconds = this.options.environment.AMELIA_LEASE_SECONDS;
    const about = { run_id: job.run_id, job_id: job.id, role: job.role, fence: job.fence };
    this.log.info(about, 'Job claimed');
    this.metrics.jobClaimed({ role: job.role, waitedSeconds });
    const claimedMs = performance.now();
    let outcome = 'stopped';

    const revoker = new AbortController();
    this.#revokers.set(lease, revoker);
    const renewalMs = (seconds * 1_000) / RENEWALS_PER_LEASE;
    const heartbeat = new Routine(
      'Renewing a lease',
      renewalMs,
      logAbout(this.log, about),
      async () => {
        if (!(await this.leases.renew(lease, seconds))) revoker.abort(leaseLost());
      },
      // A renewal at once would only lock the job's row against its first event.
      { firstAfterMs: renewalMs },
    );
    try {
      const signal = AbortSignal.any([revoker.signal, this.#stopping.signal]);
      const report = await this.#work(job, lease, signal);
      const stored = await this.#store(lease, report, signal);
      outcome = stored.type;
      const error = stored.type === 'job_failed' ? stored.reason : undefined;
      this.log.info({ ...about, outcome, error }, 'Job finished');
    } catch (error) {
      await this.leases.release(lease);
      if (!(error instanceof Revocation) && !this.#stopping.signal.aborted) throw error;
      this.log.info(about, 'Job stopped');
    } finally {
      this.metrics.jobFinished({ role: job.role, outcome, seconds: (performance.now() - claimedMs) / 1_000 });
      this.#revokers.delete(lease);
      await heartbeat.stop();
    }
  }

  async #work(job: JobRow, lease: Lease, signal: AbortSignal): Promise<JobReport> {
    const { assignment } = job;
    try {
      const run = await this.runs.get(job.run_id);
      // A job that was claimed before may still have its pod, whose runner must store its files first.
      const hasNoRunner = job.fence === 1 || job.role === 'delivery';
      if (run.state.pause && hasNoRunner) return { type: 'paused', jobId: job.id };
      if (assignment.kind === 'merge') return await this.deliveries.merge(run, assignment, lease);
      if (assignment.kind !== 'deliver')
        return await this.agents.run({ run, job, assignment, lease, signal });
      return await this.deliveries.run({ run, job, assignment, lease, signal });
    } catch (error) {
      if (signal.aborted || error instanceof Revocation || isOutage(error)) throw error;
      if (!(error instanceof AmeliaError))
        this.log.error({ run_id: job.run_id, job_id: job.id, ...errorFields(error) }, 'A job failed');
      return failure(lease, messageOf(error));
    }
  }

  async #store(lease: Lease, report: JobReport, signal: AbortSignal): Promise<JobReport> {
    try {
      await persistently(signal, () => this.runs.finishJob(lease, report));
      return report;
    } catch (error) {
      if (signal.aborted || error instanceof Revocation || report.type === 'job_failed') throw error;
      return this.#store(lease, failure(lease, `The job's result was refused. ${messageOf(error)}`), signal);
    }
  }
}

function failure({ jobId }: Lease, reason: string): JobReport {
  return { type: 'job_failed', jobId, reason, tree: null };
}
