import { setTimeout as sleep } from 'node:timers/promises';
import { AmeliaError, type Handover } from '@amelia/contracts';
import type { SidecarLink } from '@amelia/network';
import type { Sandbox, SandboxRequest } from '../sandbox.ts';
import type { Cluster } from './cluster.ts';
import { fenceOf, installationLabels, LABELS, nameOf, newestFirst } from './pod-labels.ts';
import { stateOf } from './pod-state.ts';
import { Pod, superseded } from './pod.ts';

const RELINK_MS = 100;

/** One job in one pod, which this worker has made, claimed or taken over. */
export class JobPod implements Sandbox {
  readonly exited: Promise<string>;
  readonly #cluster: Cluster;
  readonly #request: SandboxRequest;
  readonly #pod: Pod;
  #link: SidecarLink | undefined;
  #stopped: Promise<void> | undefined;

  constructor(cluster: Cluster, request: SandboxRequest, handover: Handover) {
    const { role, jobId, fence, attempt, profile } = request;
    const name = `${role.replaceAll('_', '-')}-${jobId}-${fence}-${attempt}`;
    this.#cluster = cluster;
    this.#request = request;
    this.#pod = new Pod(cluster, {
      name,
      fence,
      profile,
      onWaiting: (message) => request.announce('sandbox_waiting', message),
    });
    this.exited = Promise.race([this.#pod.lost, this.#obtain().then((link) => this.#serve(handover, link))]);
  }

  stop(): Promise<void> {
    return (this.#stopped ??= Promise.resolve(this.#link?.end()).then(() => this.#pod.remove()));
  }

  leave(): Promise<void> {
    return (this.#stopped ??= Promise.resolve(this.#pod.release()));
  }

  /** Resolves with the link, if getting the pod has opened one. */
  async #obtain(): Promise<SidecarLink | null> {
    const { pods, pool, settings } = this.#cluster;
    const { runId, jobId, role, fence, attempt, profile } = this.#request;
    const { start } = this.#pod;
    const ofThisJob = { ...installationLabels(settings.instance), [LABELS.job]: jobId };
    const isFirst = fence === 1 && attempt === 1;
    const earlier = isFirst ? [] : (await start.persist(() => pods.list(ofThisJob))).toSorted(newestFirst);
    if (earlier.some((pod) => fenceOf(pod) > fence)) throw superseded();

    // On a later attempt, what is still there is the very pod that this worker has given up.
    const heir = attempt === 1 ? earlier.slice(0, 1).find((pod) => stateOf(pod).phase !== 'lost') : undefined;
    // Before any step is taken, or a worker to come could adopt a runner that has fallen behind the journal.
    for (const pod of earlier) if (pod !== heir) await this.#pod.discard(nameOf(pod));

    if (heir) {
      await this.#pod.adopt(nameOf(heir));
      this.#request.announce('sandbox_adopted', `Another worker has taken over the pod ${nameOf(heir)}`);
      return null;
    }
    const labels = {
      [LABELS.run]: runId,
      [LABELS.job]: jobId,
      [LABELS.role]: role,
      [LABELS.fence]: String(fence),
      [LABELS.attempt]: String(attempt),
    };
    for await (const warm of pool?.offersFor(profile) ?? []) {
      const link = await this.#pod.claim(warm, labels);
      if (!link) continue;
      pool?.onDemand('hit');
      return link;
    }
    pool?.onDemand(pool.suits(profile) ? 'empty' : 'unsuited');
    await this.#pod.create(labels);
    return null;
  }

  async #serve(handover: Handover, firstLink: SidecarLink | null): Promise<string> {
    for (let link = firstLink ?? (await this.#pod.dial()); ; link = await this.#pod.dial()) {
      const problem = await link.problem;
      if (problem) throw new AmeliaError('UNAVAILABLE', `${problem} Then run \`amelia resume\`.`);

      this.#link = link;
      const ending = await link.serve(handover, this.#request.host);
      if (ending.kind === 'superseded') throw superseded();
      if (ending.kind === 'broken') return `The sidecar broke the protocol: ${ending.fault}.`;
      await sleep(RELINK_MS, null, { signal: this.#pod.signal });
    }
  }
}
