import { parseOrRefuse } from '@amelia/contracts';
import { CoreV1Api, type KubeConfig, type V1ConfigMap, type V1OwnerReference } from '@kubernetes/client-node';
import { z } from 'zod';
import type { ApiRequests } from '../api-requests.ts';

const HELD_UNTIL = 'amelia/held-until';

const configMapSchema = z.object({
  metadata: z.object({
    name: z.string(),
    uid: z.string(),
    resourceVersion: z.string(),
    annotations: z.object({ [HELD_UNTIL]: z.coerce.number().catch(0) }).optional(),
  }),
  data: z.object({ size: z.coerce.number().int().min(0), revision: z.string() }),
});

export interface PoolOrder {
  readonly size: number;
  readonly revision: string;
  /** Until then no pod is to be made: a worker is making some, or a job needs the room. */
  readonly heldUntilMs: number;
  readonly owner: V1OwnerReference;
  readonly resourceVersion: string;
}

/** The chart's ConfigMap for the pool, which is also where workers take turns. */
export class PoolOrders {
  readonly #api: CoreV1Api;
  readonly #requests: ApiRequests;
  readonly #place: { namespace: string; name: string };

  constructor(config: KubeConfig, requests: ApiRequests, place: { namespace: string; name: string }) {
    this.#api = config.makeApiClient(CoreV1Api);
    this.#requests = requests;
    this.#place = place;
  }

  /** Null once the chart has removed it. */
  read(): Promise<PoolOrder | null> {
    return this.#orderIn(this.#api.readNamespacedConfigMap(this.#place, this.#requests.options));
  }

  /** With `seen`, it does nothing and gives null if the order has changed since. */
  holdUntil(untilMs: number, seen?: PoolOrder): Promise<PoolOrder | null> {
    const metadata = {
      resourceVersion: seen?.resourceVersion,
      annotations: { [HELD_UNTIL]: String(untilMs) },
    };
    return this.#orderIn(
      this.#api.patchNamespacedConfigMap({ ...this.#place, body: { metadata } }, this.#requests.mergeOptions),
    );
  }

  async #orderIn(request: Promise<V1ConfigMap>): Promise<PoolOrder | null> {
    const configMap = await this.#requests.answer(request, 'NotFound', 'Conflict');
    if (!configMap) return null;
    const { metadata, data } = parseOrRefuse(configMapSchema, configMap);
    const { name, uid, resourceVersion, annotations } = metadata;
    const owner = { apiVersion: 'v1', kind: 'ConfigMap', name, uid };
    return { ...data, heldUntilMs: annotations?.[HELD_UNTIL] ?? 0, owner, resourceVersion };
  }
}
