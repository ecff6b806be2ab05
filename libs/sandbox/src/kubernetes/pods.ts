import { once } from 'node:events';
import { CoreV1Api, type KubeConfig, type V1Pod, Watch } from '@kubernetes/client-node';
import type { ApiRequests } from './api-requests.ts';
import type { Obstacle } from './obstacles.ts';
import { nameOf } from './pod-labels.ts';

/** The pods of the jobs' namespace. Every failure is an `Obstructed`. */
export class Pods {
  readonly #api: CoreV1Api;
  readonly #watch: Watch;
  readonly #requests: ApiRequests;
  readonly #namespace: string;

  constructor(config: KubeConfig, requests: ApiRequests, namespace: string) {
    this.#requests = requests;
    this.#api = config.makeApiClient(CoreV1Api);
    this.#watch = new Watch(config);
    this.#namespace = namespace;
  }

  /** May be repeated: a pod of that name is this very pod, made by a request whose answer was lost. */
  async create(body: V1Pod): Promise<void> {
    await this.#requests.answer(
      this.#api.createNamespacedPod({ namespace: this.#namespace, body }, this.#requests.options),
      'AlreadyExists',
    );
  }

  /** False if the pod is gone or has changed since it was seen, and then nothing is done. */
  async removeAsSeen(pod: V1Pod): Promise<boolean> {
    const { uid, resourceVersion } = pod.metadata ?? {};
    const body = { preconditions: { uid, resourceVersion } };
    const removed = await this.#requests.answer(
      this.#api.deleteNamespacedPod(
        { namespace: this.#namespace, name: nameOf(pod), body },
        this.#requests.options,
      ),
      'NotFound',
      'Conflict',
    );
    return removed !== null;
  }

  /** Null if the pod has changed since it was seen. So of several who try, one at most succeeds. */
  changeAsSeen(pod: V1Pod, change: { metadata: object; spec?: object }): Promise<V1Pod | null> {
    const body = {
      ...change,
      metadata: { ...change.metadata, resourceVersion: pod.metadata?.resourceVersion },
    };
    return this.#requests.answer(
      this.#api.patchNamespacedPod(
        { namespace: this.#namespace, name: nameOf(pod), body },
        this.#requests.mergeOptions,
      ),
      'NotFound',
      'Conflict',
    );
  }

  read(name: string): Promise<V1Pod | null> {
    return this.#requests.answer(
      this.#api.readNamespacedPod({ namespace: this.#namespace, name }, this.#requests.options),
      'NotFound',
    );
  }

  async list(labels: Record<string, string>): Promise<V1Pod[]> {
    const labelSelector = Object.entries(labels)
      .map((label) => label.join('='))
      .join(',');
    const list = await this.#requests.answer(
      this.#api.listNamespacedPod({ namespace: this.#namespace, labelSelector }, this.#requests.options),
    );
    return list?.items ?? [];
  }

  /** The latest complaint about a pod. A volume that cannot be mounted, for one, shows nowhere else. */
  async lastWarning(name: string): Promise<Obstacle | null> {
    const fieldSelector = `involvedObject.name=${name},type=Warning`;
    const list = await this.#requests.answer(
      this.#api.listNamespacedEvent({ namespace: this.#namespace, fieldSelector }, this.#requests.options),
    );
    const { reason, message = '' } = list?.items.at(-1) ?? {};
    return reason ? { reason, message } : null;
  }

  /** Reports the pod and each change to it, until the watch ends, which it does often and for many reasons. */
  async watch(name: string, onChange: (pod: V1Pod | null) => void, signal: AbortSignal): Promise<void> {
    const watching = await this.#watch.watch(
      `/api/v1/namespaces/${this.#namespace}/pods`,
      // With no resourceVersion it starts from the present state, and so can never be too old.
      { fieldSelector: `metadata.name=${name}` },
      (type, pod: V1Pod) => type !== 'ERROR' && onChange(type === 'DELETED' ? null : pod),
      () => {},
    );
    const over = AbortSignal.any([watching.signal, signal]);
    if (!over.aborted) await once(over, 'abort');
    watching.abort();
  }
}
