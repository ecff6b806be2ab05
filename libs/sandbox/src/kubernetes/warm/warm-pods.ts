import { createHash, randomInt, randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { VERSION } from '@amelia/contracts';
import type { V1Pod } from '@kubernetes/client-node';
import type { PoolStanding, WarmPool } from '../../sandbox.ts';
import type { Cluster } from '../cluster.ts';
import { gatewayAddressOf } from '../gateway-address.ts';
import { isLackOfRoom, Obstructed } from '../obstacles.ts';
import { installationLabels, LABELS, WARM_ROLE } from '../pod-labels.ts';
import { podFor, type PodWishes } from '../pod-spec.ts';
import type { PoolOrder, PoolOrders } from './pool-orders.ts';
import { isAboutToRun, LONGEST_WAIT_SECONDS, planPool, podsToGiveUp, readyPods } from './pool-plan.ts';

/** Longer than a request to the API server may take. */
const HOLD_MS = 15_000;
/** How long a job leaves the pool alone when emptying it did not help. */
const REST_MS = 60_000;
const MOST_PODS_A_TURN = 20;
/** After so many lost races or silent pods, a job is better off with a cold one. */
const MOST_CLAIMS = 5;
const LONGEST_DEADLINE_SECONDS = 2 ** 31 - 1;

/** Pods of the installation's own kind, started before their jobs exist. The cluster holds all that is known of them. */
export class WarmPods implements WarmPool {
  onDemand: WarmPool['onDemand'] = () => {};
  readonly #cluster: Cluster;
  readonly #orders: Pick<PoolOrders, 'read' | 'holdUntil'>;
  /** Unknown until the pool is first tended, since a spec has the gateway's address. */
  #build: string | undefined;
  /** The pods that were ready when the pool was last tended. A claim fails on one that has changed since. */
  #lastSeen: V1Pod[] = [];

  constructor(cluster: Cluster, orders: Pick<PoolOrders, 'read' | 'holdUntil'>) {
    this.#cluster = cluster;
    this.#orders = orders;
  }

  /** Whether a cold pod for this profile would be just like a warm one. */
  suits(profile: PodWishes): boolean {
    const { settings, runnerSettings } = this.#cluster;
    const order = { name: '', labels: {}, gatewayAddress: '', runnerSettings };
    return isDeepStrictEqual(
      podFor({ ...order, profile }, settings),
      podFor({ ...order, profile: settings.defaults }, settings),
    );
  }

  /** Some pods to try for a job, the first of them without asking the cluster. It never fails, since a cold pod will do. */
  async *offersFor(profile: PodWishes): AsyncGenerator<V1Pod> {
    const build = this.#build;
    if (!build || !this.suits(profile)) return;
    yield* readyPods(draw(this.#lastSeen, 1), build, Date.now());
    this.#lastSeen = [];
    yield* draw(readyPods(await this.#unclaimed().catch(() => []), build, Date.now()), MOST_CLAIMS);
  }

  async tend(): Promise<PoolStanding> {
    const { pods, settings } = this.#cluster;
    const template = this.#template(await gatewayAddressOf(settings.gateway_host));
    const build = (this.#build = buildOf(template));
    // Before the pods are listed: if the order is unchanged later, nobody has made one in between.
    const order = await this.#orders.read();
    const isHeld = Date.now() < (order?.heldUntilMs ?? 0);
    const unclaimed = await this.#unclaimed();
    this.#lastSeen = readyPods(unclaimed, build, Date.now());
    const ready = this.#lastSeen.length;
    let isFilling = unclaimed.some((pod) => isAboutToRun(pod, Date.now()));
    // During an upgrade, the old workers and the new would each remove what the others make.
    if (order && order.revision === settings.warm_pool?.revision) {
      const { remove, missing } = planPool(unclaimed, { size: order.size, build }, Date.now());
      await Promise.all(remove.map((pod) => pods.removeAsSeen(pod)));
      if (missing > 0 && !isHeld) {
        await this.#fill(order, template, Math.min(missing, MOST_PODS_A_TURN));
        isFilling = true;
      }
    }
    return { ready, isFilling };
  }

  /** What a job calls again and again while the quota or the nodes have no room for its pod. No worker refills the pool meanwhile. */
  roomMakerFor(profile: PodWishes): () => Promise<void> {
    const { pods, settings } = this.#cluster;
    let restsUntilMs = 0;
    return async () => {
      if (Date.now() < restsUntilMs) return;
      await this.#orders.holdUntil(Date.now() + HOLD_MS);
      const unclaimed = await this.#unclaimed();
      await Promise.all(podsToGiveUp(unclaimed).map((pod) => pods.removeAsSeen(pod)));
      // A pod of another size or place may never fit, and would keep the pool empty for all of its wait.
      const fitsWhereWarmOnesDo = this.suits({ ...profile, image: settings.defaults.image });
      if (unclaimed.length === 0 && !fitsWhereWarmOnesDo) restsUntilMs = Date.now() + REST_MS;
    };
  }

  /** After a refusal, as of the quota, the turn is left to run out, which spaces the tries. */
  async #fill(order: PoolOrder, template: V1Pod, count: number): Promise<void> {
    const turn = await this.#orders.holdUntil(Date.now() + HOLD_MS, order);
    if (!turn) return;
    const labels = { ...template.metadata?.labels, [LABELS.build]: buildOf(template) };
    const create = (): Promise<void> =>
      this.#cluster.pods.create({
        ...template,
        metadata: { name: `warm-${randomUUID()}`, labels, ownerReferences: [order.owner] },
      });
    try {
      await Promise.all(Array.from({ length: count }, create));
      await this.#orders.holdUntil(0, turn);
    } catch (error) {
      // Jobs have filled the quota, which is what it is for.
      if (!(error instanceof Obstructed && isLackOfRoom(error.obstacle))) throw error;
    }
  }

  #template(gatewayAddress: string): V1Pod {
    const { settings, runnerSettings } = this.#cluster;
    const deadline_seconds = Math.min(
      settings.deadline_seconds + LONGEST_WAIT_SECONDS,
      LONGEST_DEADLINE_SECONDS,
    );
    const order = {
      name: '',
      labels: { [LABELS.role]: WARM_ROLE },
      profile: settings.defaults,
      isWarm: true,
    };
    return podFor({ ...order, gatewayAddress, runnerSettings }, { ...settings, deadline_seconds });
  }

  #unclaimed(): Promise<V1Pod[]> {
    const { pods, settings } = this.#cluster;
    return pods.list({ ...installationLabels(settings.instance), [LABELS.role]: WARM_ROLE });
  }
}

/** Takes them out at random, since jobs that start together would otherwise all reach for the same one. */
function draw(pods: V1Pod[], most: number): V1Pod[] {
  const one = (): V1Pod[] => pods.splice(randomInt(pods.length), 1);
  return Array.from({ length: Math.min(pods.length, most) }, one).flat();
}

function buildOf(template: V1Pod): string {
  return createHash('sha256')
    .update(JSON.stringify([VERSION, template]))
    .digest('hex')
    .slice(0, 16);
}
