import { setTimeout as sleep } from 'node:timers/promises';
import type { Handover, RunningProxy, SidecarEnvironment } from '@amelia/contracts';
import { RemoteHost, WorkerLink } from '@amelia/network';
import type { WebSocket } from 'ws';
import type { Authority } from '../egress/authority.ts';
import { openProxies } from './proxies.ts';

/** Shorter than the runner's patience with a silent model, which would fail the job. A new pod does not. */
const WAIT_FOR_A_WORKER_MS = 10 * 60_000;
const SETTLING_MS = 2_000;

export interface SidecarOptions {
  readonly settings: SidecarEnvironment;
  /** What is wrong with the pod's network, or null. Asked for each worker that comes before the job does. */
  readonly isolation: () => Promise<string | null>;
  readonly authority: Promise<Authority>;
  readonly onProxyOpen: () => void;
}

/** Takes a job from one worker after another. The runner finds no proxy, and so no job, until the first has come. */
export class Sidecar {
  readonly #options: SidecarOptions;
  readonly #host = new RemoteHost();
  readonly #endRequested = Promise.withResolvers<void>();
  #job: { handover: Handover; proxy: Promise<RunningProxy> } | undefined;
  #abandonment: NodeJS.Timeout | undefined;

  /** Resolves after `end`, once the calls in flight are aborted and settled. */
  readonly ended = this.#endRequested.promise.then(() => Promise.race([this.#settle(), sleep(SETTLING_MS)]));

  constructor(options: SidecarOptions) {
    this.#options = options;
  }

  async receive(socket: WebSocket): Promise<void> {
    let isolated = false;
    const worker = new WorkerLink(socket, {
      onHandover: (handover) => isolated && this.#take(handover, worker),
      onEnd: () => this.#host.obeys(worker) && this.end(),
    });
    const problem = this.#job ? null : await this.#options.isolation();
    isolated = problem === null;
    worker.greet(problem);

    await worker.closed;
    if (this.#host.obeys(worker)) this.#abandonment = setTimeout(() => this.end(), WAIT_FOR_A_WORKER_MS);
  }

  end(): void {
    this.#endRequested.resolve();
  }

  #take(handover: Handover, worker: WorkerLink): void {
    if (!this.#host.attach(worker, handover.fence)) return;
    clearTimeout(this.#abandonment);
    const { settings, authority, onProxyOpen } = this.#options;
    const latest = (): Handover => this.#job?.handover ?? handover;
    this.#job = { handover, proxy: this.#job?.proxy ?? openProxies(this.#host, latest, settings, authority) };
    void this.#job.proxy.then(onProxyOpen);
  }

  async #settle(): Promise<void> {
    this.#host.end();
    await (await this.#job?.proxy)?.close();
    await this.#host.drained();
  }
}
