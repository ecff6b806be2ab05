import { once } from 'node:events';
import {
  type EventType,
  type JobResult,
  type McpGrant,
  type ModelGrant,
  Revocation,
} from '@amelia/contracts';
import type { Sandbox } from '@amelia/sandbox';
import { Log, Metrics } from '@amelia/service';
import { Events, Leases } from '@amelia/store';
import { Injectable } from '@nestjs/common';
import { throughOutages } from '../outages.ts';
import { persistently } from '../persistently.ts';
import { WorkerOptions } from '../worker-options.ts';
import type { AgentWork } from './agent-work.ts';
import { egressGrant } from './egress-grant.ts';
import { sandboxNews } from './step-events.ts';
import type { StoredJobHost } from './stored-job-host.ts';

/** More than the two runners that one bad command may take down before it is given up. */
const FRUITLESS_RUNNERS = 4;

interface Launch extends AgentWork {
  host: StoredJobHost;
  grant: ModelGrant;
  mcp: McpGrant[];
}

/** Runs a job in a sandbox, and in another whenever a runner is lost. */
@Injectable()
export class SandboxRuns {
  constructor(
    private readonly leases: Leases,
    private readonly events: Events,
    private readonly metrics: Metrics,
    private readonly options: WorkerOptions,
    private readonly log: Log,
  ) {}

  async result(launch: Launch): Promise<JobResult> {
    const { host } = launch;
    for (let attempt = 1, fruitless = 1; ; attempt += 1, fruitless += 1) {
      const stepsBefore = host.stepsStored;
      const ending = await this.#runOnce(launch, attempt);
      if (typeof ending !== 'string') return ending;
      host.crashedRunners += 1;
      if (host.stepsStored > stepsBefore) fruitless = 0;
      if (fruitless === FRUITLESS_RUNNERS) {
        return { outcome: 'failed', reason: `${fruitless} runners in a row were lost. ${ending}` };
      }
    }
  }

  /** The result, or how the runner ended without one. */
  async #runOnce(launch: Launch, attempt: number): Promise<JobResult | string> {
    const { host, signal } = launch;
    signal.throwIfAborted();
    const aborted = once(signal, 'abort').then(() => 'aborted');
    const sandbox = await this.#start(launch, attempt);
    let ending: JobResult | string;
    try {
      ending = await Promise.race([host.result, sandbox.exited, aborted]);
      signal.throwIfAborted();
      // Under the lease, so that a worker that has lost the job does not go on to remove its successor's sandbox.
      if (typeof ending === 'string') await this.#announce(launch, 'sandbox_lost', ending);
    } catch (error) {
      const goesOn = (signal.aborted || error instanceof Revocation) && (await this.#isOwed(launch));
      await (goesOn ? sandbox.leave() : sandbox.stop());
      throw error;
    }
    await sandbox.stop();
    // Even if the worker has begun to stop: with the sandbox gone, the next would start another for the same result.
    return ending;
  }

  async #start(launch: Launch, attempt: number): Promise<Sandbox> {
    const { run, job, lease, host, grant, signal } = launch;
    const egress = await throughOutages(
      signal,
      (reason) =>
        this.#announce(launch, 'sandbox_waiting', `No token for the repository can be had yet. ${reason}`),
      () => egressGrant(run, this.options),
    );
    const beganMs = performance.now();
    host.onRunnerUp = () =>
      this.metrics.sandboxStarted({ role: job.role, seconds: (performance.now() - beganMs) / 1_000 });
    return this.options.sandboxes.start({
      ...lease,
      role: job.role,
      attempt,
      profile: run.profile,
      host,
      source: host.source,
      folder: host.folder,
      grant,
      usesLogin: host.usesLogin,
      mcp: launch.mcp,
      egress,
      announce: (news, message) => void this.#announce(launch, news, message).catch(() => {}),
    });
  }

  async #announce({ job, lease, signal }: Launch, event_type: EventType, message: string): Promise<void> {
    const level = event_type === 'sandbox_waiting' || event_type === 'sandbox_lost' ? 'warn' : 'info';
    this.log[level]({ run_id: job.run_id, job_id: job.id, event_type }, message);
    await persistently(signal, () => this.events.add(lease, sandboxNews(job, event_type, message)));
  }

  /** In doubt it is: a sandbox that is left can still be collected. */
  #isOwed({ job }: Launch): Promise<boolean> {
    return this.leases.isOwed(job.id).catch(() => true);
  }
}
