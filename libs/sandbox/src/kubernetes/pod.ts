import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Revocation, SIDECAR_PORTS } from '@amelia/contracts';
import {
  dialSidecar,
  type LinkEndpoint,
  type LinkIdentity,
  readLinkIdentity,
  SidecarLink,
} from '@amelia/network';
import type { V1Pod } from '@kubernetes/client-node';
import type { Cluster } from './cluster.ts';
import { removeUnlessTaken, stampPod } from './fencing.ts';
import { gatewayAddressOf } from './gateway-address.ts';
import type { Obstructed } from './obstacles.ts';
import { nameOf } from './pod-labels.ts';
import { podFor, type PodWishes } from './pod-spec.ts';
import { PodStart } from './pod-start.ts';
import { stateOf } from './pod-state.ts';
import { claimPod } from './warm/claim.ts';

const REWATCH_MS = 1_000;
const REDIAL_MS = { first: 25, longest: 500 };
/** How long the sidecar of a running pod may be out of reach. */
const SILENCE_SECONDS = 60;

export interface PodOptions {
  /** For a pod that is made. */
  readonly name: string;
  readonly fence: number;
  readonly profile: PodWishes;
  readonly onWaiting: (message: string) => void;
}

/** A worker's hold on one pod: it makes, claims or adopts it, watches it and dials it. */
export class Pod {
  name: string;
  readonly start: PodStart;
  readonly #cluster: Cluster;
  readonly #options: PodOptions;
  readonly #released = new AbortController();
  readonly #endpoint = Promise.withResolvers<LinkEndpoint>();
  readonly #running = Promise.withResolvers<void>();
  readonly #lost = Promise.withResolvers<string>();
  #creating: Promise<unknown> = Promise.resolve();
  #runningSinceMs = Infinity;

  /** Resolves when the runner's container has started. */
  readonly running = this.#running.promise;
  /** How the pod ended. Rejects with a `StartFailure` if it cannot start. */
  readonly lost = this.#lost.promise;

  constructor(cluster: Cluster, options: PodOptions) {
    const { name, profile, onWaiting } = options;
    const makeRoom = cluster.pool?.roomMakerFor(profile);
    this.#cluster = cluster;
    this.#options = options;
    this.name = name;
    this.start = new PodStart({
      timeoutSeconds: cluster.settings.start_timeout_seconds,
      signal: this.signal,
      onWaiting,
      // If this fails the pod goes on waiting, and it is tried again.
      makeRoom: () => void makeRoom?.().catch(() => {}),
      lookForObstacle: () => cluster.pods.lastWarning(this.name),
    });
    this.start.failed.catch(this.#lost.reject);
  }

  /** Aborts when the pod is let go of. */
  get signal(): AbortSignal {
    return this.#released.signal;
  }

  async create(labels: Record<string, string>): Promise<void> {
    const { pods, settings, runnerSettings } = this.#cluster;
    const gatewayAddress = await this.start.persist(() => gatewayAddressOf(settings.gateway_host));
    const { profile } = this.#options;
    const spec = podFor({ labels, profile, name: this.name, gatewayAddress, runnerSettings }, settings);
    await this.start.persist(() => (this.#creating = pods.create(spec)));
    this.start.note(null);
    this.#follow().catch(this.#lost.reject);
  }

  /** Null if another worker was quicker, or the pod does not answer. Another may then be claimed, or made. */
  async claim(warm: V1Pod, labels: Record<string, string>): Promise<SidecarLink | null> {
    const { pods, settings } = this.#cluster;
    const identity = await readLinkIdentity(settings.tls_directory);
    const endpoint = endpointOf(warm);
    if (!endpoint) return null;
    const rejected = new AbortController();
    // A greeting commits neither end, so it need not wait for the claim.
    const greeted = greet(endpoint, identity, AbortSignal.any([this.signal, rejected.signal])).catch(
      () => null,
    );
    const claim = async (): Promise<V1Pod | null> => {
      const pod = await claimPod(pods, warm, labels, settings.deadline_seconds);
      if (pod) this.name = nameOf(pod);
      return pod;
    };
    const pod = await this.start.persist(() => (this.#creating = claim()));
    this.start.note(null);
    const link = pod && (await greeted);
    if (link) {
      this.#see(pod);
      this.#follow({ isRunning: true }).catch(this.#lost.reject);
      return link;
    }
    rejected.abort();
    if (pod) await this.discard(this.name);
    this.name = this.#options.name;
    return null;
  }

  async adopt(name: string): Promise<void> {
    this.name = name;
    await this.#fenced(stampPod, name);
    this.#follow().catch(this.#lost.reject);
  }

  /** Removes a pod of the same job that is of no use. */
  discard(name: string): Promise<void> {
    return this.#fenced(removeUnlessTaken, name);
  }

  /** Resolves once the sidecar has greeted. If it stays out of reach the pod is lost, and this never resolves. */
  async dial(): Promise<SidecarLink> {
    const endpoint = await this.#endpoint.promise;
    const identity = await readLinkIdentity(this.#cluster.settings.tls_directory);
    const beganMs = performance.now();
    for (let waitMs = REDIAL_MS.first; ; waitMs = Math.min(waitMs * 1.1, REDIAL_MS.longest)) {
      this.signal.throwIfAborted();
      try {
        return await greet(endpoint, identity, this.signal);
      } catch (error) {
        if (performance.now() - Math.max(beganMs, this.#runningSinceMs) > SILENCE_SECONDS * 1_000) {
          this.#lost.resolve(
            `The sidecar could not be reached for ${SILENCE_SECONDS} s (${messageOf(error)}). Check its node, and that workers may reach port ${endpoint.port} of job pods.`,
          );
        }
        await sleep(waitMs, null, { signal: this.signal });
      }
    }
  }

  /** Stops watching, and hangs up. The pod lives on. */
  release(): void {
    this.#released.abort();
  }

  /** If the API server is away, the pod is left to the collector. */
  async remove(): Promise<void> {
    this.release();
    await Promise.allSettled([this.#creating]);
    await Promise.allSettled([removeUnlessTaken(this.#cluster.pods, this.name, this.#options.fence)]);
  }

  async #fenced(write: typeof stampPod, name: string): Promise<void> {
    const isOurs = await this.start.persist(() => write(this.#cluster.pods, name, this.#options.fence));
    if (!isOurs) throw superseded();
  }

  /** While the API server is away nothing is heard, and a running job goes on. */
  async #follow({ isRunning = false } = {}): Promise<void> {
    const { pods } = this.#cluster;
    // A pod that has just answered is watched a moment later, which leaves the worker free to start its job.
    for (let watches = !isRunning; !this.signal.aborted; watches = true) {
      if (watches) await pods.watch(this.name, (pod) => this.#see(pod), this.signal);
      await sleep(REWATCH_MS, null, { ref: false });
      // A watch says nothing of a pod that was deleted before it began.
      if (this.signal.aborted) return;
      await pods.read(this.name).then(
        (pod) => this.#see(pod),
        (error: Obstructed) => this.#runningSinceMs === Infinity && this.start.note(error.obstacle),
      );
    }
  }

  #see(pod: V1Pod | null): void {
    const state = stateOf(pod);
    if (state.phase === 'lost') return this.#lost.resolve(state.ending);
    const endpoint = endpointOf(pod);
    if (endpoint) this.#endpoint.resolve(endpoint);
    if (state.phase === 'starting') return this.start.note(state.obstacle);
    this.start.done();
    this.#runningSinceMs = Math.min(this.#runningSinceMs, performance.now());
    this.#running.resolve();
  }
}

export function superseded(): Revocation {
  return new Revocation("Another worker has taken over this job's pod.");
}

function endpointOf(pod: V1Pod | null): LinkEndpoint | null {
  const [address, podUid] = [pod?.status?.podIP, pod?.metadata?.uid];
  return address && podUid ? { address, podUid, port: SIDECAR_PORTS.link } : null;
}

async function greet(
  endpoint: LinkEndpoint,
  identity: LinkIdentity,
  signal: AbortSignal,
): Promise<SidecarLink> {
  const link = new SidecarLink(dialSidecar(endpoint, identity), signal);
  await link.problem;
  return link;
}
