import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type KubernetesSettings, PROFILE_DEFAULTS, Revocation } from '@amelia/contracts';
import { dialSidecar, WorkerLink } from '@amelia/network';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { JobPod } from '../job-pod.ts';
import { isLackOfRoom, Obstructed } from '../obstacles.ts';
import { removeIfOrphan } from '../orphans.ts';
import { hasLabels, nameOf, newestFirst } from '../pod-labels.ts';
import { claimPod } from './claim.ts';
import { WarmPods } from './warm-pods.ts';

vi.mock('@amelia/network', async (original) => ({
  ...(await original()),
  dialSidecar: vi.fn(),
  readLinkIdentity: async () => ({}),
}));

const RESOURCES = { requests: { cpu: '250m' }, limits: { cpu: '2', memory: '4Gi' } };
const SETTINGS = {
  instance: 'amelia',
  amelia_image: 'amelia:1',
  gateway_host: '127.0.0.1',
  image_pull_secrets: [],
  deadline_seconds: 600,
  start_timeout_seconds: 600,
  warm_pool: { config_map: 'pool', revision: 'one' },
  defaults: { image: 'node:24', resources: RESOURCES },
} as unknown as KubernetesSettings;
const RUNNING = { podIP: '127.0.0.1', containerStatuses: [{ name: 'runner', state: { running: {} } }] };
const NO_ROOM = {
  conditions: [
    { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: 'Insufficient cpu' },
  ],
};
const jobLabels = (job) => ({ 'amelia/job': job, 'amelia/role': 'developer' });

/** Keeps versions as an API server does. Callers get copies, so what they have seen can be out of date. */
class Cluster {
  all: any[] = [];
  created = 0;
  lastChange = 0;
  quota = Infinity;
  firstStatus: object = RUNNING;
  readonly watchers = new Map();
  order = { size: 2, revision: 'one', heldUntilMs: 0, owner: { name: 'pool' }, resourceVersion: 0 };

  readonly pods: any = {
    list: async (labels) => structuredClone(this.all.filter((pod) => hasLabels(pod, labels))),
    read: async (name) => structuredClone(this.all.find((pod) => nameOf(pod) === name)) ?? null,
    create: async (pod) => {
      if (this.all.length >= this.quota) throw new Obstructed({ reason: 'QuotaExceeded', message: '' });
      const metadata = {
        ...pod.metadata,
        uid: nameOf(pod),
        creationTimestamp: new Date(),
        resourceVersion: ++this.created,
      };
      this.all.push(structuredClone({ ...pod, metadata, status: this.firstStatus }));
    },
    watch: async (name, onChange, signal) => {
      this.watchers.set(name, onChange);
      onChange(await this.pods.read(name));
      await once(signal, 'abort');
    },
    removeAsSeen: async (seen) => {
      const pod = this.#asSeen(seen);
      this.all = this.all.filter((other) => other !== pod);
      return Boolean(pod);
    },
    changeAsSeen: async (seen, { metadata, spec }) => {
      const pod = this.#asSeen(seen);
      if (!pod) return null;
      const labels = { ...pod.metadata.labels, ...metadata.labels };
      Object.assign(pod.metadata, metadata, { labels, resourceVersion: --this.lastChange });
      return structuredClone(Object.assign(pod, { spec: { ...pod.spec, ...spec } }));
    },
  };

  worker(changes = {}) {
    const orders: any = {
      read: async () => ({ ...this.order }),
      holdUntil: async (heldUntilMs, seen) =>
        seen && seen.resourceVersion !== this.order.resourceVersion
          ? null
          : (this.order = { ...this.order, heldUntilMs, resourceVersion: this.order.resourceVersion + 1 }),
    };
    return new WarmPods(
      { pods: this.pods, settings: { ...SETTINGS, ...changes }, runnerSettings: {} },
      orders,
    );
  }

  get names() {
    return this.all.map(nameOf);
  }

  #asSeen({ metadata }) {
    return this.all.find((pod) => pod.metadata.resourceVersion === metadata.resourceVersion);
  }
}

let cluster: Cluster;
let pool: WarmPods;
const pass = (seconds) => vi.setSystemTime(Date.now() + seconds * 1_000);

async function offersOf(worker, profile = PROFILE_DEFAULTS) {
  const offers = await Array.fromAsync<any>(worker.offersFor(profile));
  return [...new Map(offers.map((pod) => [nameOf(pod), pod])).values()];
}

beforeEach(async () => {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
  cluster = new Cluster();
  pool = cluster.worker();
  await pool.tend();
});
afterEach(() => void vi.useRealTimers());

describe('the pool', () => {
  it('is filled to its size and no further, by several workers at once', async () => {
    cluster.order.size = 30;
    const workers = [pool, cluster.worker(), cluster.worker()];
    for (let round = 0; round < 3; round++) await Promise.all(workers.map((worker) => worker.tend()));

    expect(cluster.created).toBe(30);
    expect((await pool.tend()).ready).toBe(30);
  });

  it('is filling while a pod is on its way, and not while one is stuck', async () => {
    const isFilling = async () => (await pool.tend()).isFilling;
    expect(await isFilling()).toBe(false);

    Object.assign(cluster, { firstStatus: {} }).order.size = 3;
    expect([await isFilling(), await isFilling()]).toEqual([true, true]);
    pass(15);
    expect(await isFilling()).toBe(false);
  });

  it('shrinks with its size, and keeps the pods that are ready', async () => {
    const [, ready] = cluster.names;
    cluster.all[0].status = {};
    cluster.order.size = 1;
    await pool.tend();

    expect(cluster.names).toEqual([ready]);
  });

  it('offers no dead pod, and replaces it, though not at once', async () => {
    const [dead, sound] = cluster.names;
    cluster.all[0].status = { phase: 'Failed' };
    await pool.tend();
    expect((await offersOf(pool)).map(nameOf)).toEqual([sound]);
    expect(cluster.created).toBe(2);

    pass(30);
    await pool.tend();
    expect(cluster.names).toEqual([sound, expect.not.stringMatching(dead)]);
  });

  it('offers no pod that has waited an hour, and replaces it', async () => {
    pass(3_600);
    expect(await offersOf(pool)).toEqual([]);
    await pool.tend();

    expect([cluster.created, (await pool.tend()).ready]).toEqual([4, 2]);
  });

  it("changes to a new release's pods, which the old workers neither take nor remove", async () => {
    cluster.order.revision = 'two';
    const upgraded = cluster.worker({ amelia_image: 'amelia:2', warm_pool: { revision: 'two' } });
    await upgraded.tend();
    await pool.tend();

    expect(cluster.all.map(({ spec }) => spec.initContainers[0].image)).toEqual(['amelia:2', 'amelia:2']);
    expect(await offersOf(pool)).toEqual([]);
    expect(await offersOf(upgraded)).toHaveLength(2);
  });

  it('gives way to a job that has no room, and lets no worker take the room back', async () => {
    await pool.roomMakerFor(PROFILE_DEFAULTS)();
    pass(14);
    await cluster.worker().tend();
    expect(cluster.all).toHaveLength(1);

    pass(1);
    await cluster.worker().tend();
    expect(cluster.all).toHaveLength(2);
  });

  it.each([
    [{ resources: { limits: { memory: '1Ti' } } }, 2],
    [{ node_selector: { pool: 'full' } }, 2],
    [{ image: 'golang:1.25' }, 0],
  ])('has, while a job with %j finds no room even without it, %i pods', async (changes, count) => {
    const makeRoom = pool.roomMakerFor({ ...PROFILE_DEFAULTS, ...changes });
    async function podsAfter(seconds) {
      for (let second = 0; second < seconds; second++) {
        await makeRoom();
        pass(1);
        await pool.tend();
      }
      return cluster.all.length;
    }

    expect([await podsAfter(5), await podsAfter(15), await podsAfter(50)]).toEqual([0, count, 0]);
  });

  it('makes do with what the quota allows', async () => {
    Object.assign(cluster, { quota: 3 }).order.size = 5;
    await pool.tend();

    expect((await pool.tend()).ready).toBe(3);
  });

  it('is no orphan to the sweeper, until a pod has a job that is over', async () => {
    pass(1_000);
    const jobs = { isOwed: async () => false };
    const [first, second] = cluster.names;
    await removeIfOrphan(cluster.pods, cluster.all[0], jobs);
    expect(cluster.names).toEqual([first, second]);

    await claimPod(cluster.pods, cluster.all[0], jobLabels('a'), 600);
    await removeIfOrphan(cluster.pods, cluster.all[0], jobs);
    expect(cluster.names).toEqual([second]);
  });
});

it.each([
  [{}, 2],
  [{ image: 'node:24', resources: { limits: { memory: '4Gi' } }, setup_command: 'npm ci' }, 2],
  [{ image: 'golang:1.25' }, 0],
  [{ resources: { limits: { memory: '8Gi' } } }, 0],
  [{ runtime_class_name: 'gvisor' }, 0],
  [{ node_selector: { pool: 'large' } }, 0],
  [{ tolerations: [{ key: 'spot' }] }, 0],
])('offers a profile with %j %i pods', async (changes, count) => {
  expect(await offersOf(pool, { ...PROFILE_DEFAULTS, ...changes })).toHaveLength(count);
});

it.each([
  ['QuotaExceeded', 'exceeded quota', true],
  ['Unschedulable', '0/3 nodes are available: 3 Insufficient memory.', true],
  ['Unschedulable', "0/3 nodes are available: 3 node(s) didn't match Pod's node affinity/selector.", false],
  ['ErrImagePull', 'not found', false],
])('knows whether warm pods are in the way of %s: %s', (reason, message, expected) => {
  expect(isLackOfRoom({ reason, message })).toBe(expected);
});

describe('a claim', () => {
  it('goes to one of two jobs, can be repeated, and takes the pod out of the pool for good', async () => {
    const [seen] = await offersOf(pool);
    const claim = async (job) => (await claimPod(cluster.pods, seen, jobLabels(job), 600)) !== null;

    expect(await Promise.all([claim('a'), claim('b')])).toEqual([true, false]);
    expect([await claim('a'), await claim('b')]).toEqual([true, false]);
    await pool.tend();
    expect(cluster.all).toHaveLength(3);
    expect((await offersOf(pool)).map(nameOf)).not.toContain(nameOf(seen));
  });

  it('leaves the job as much time as a cold pod has', async () => {
    pass(1_000);

    expect(await claimPod(cluster.pods, cluster.all[0], jobLabels('a'), 600)).toMatchObject({
      spec: { activeDeadlineSeconds: 1_600 },
    });
  });

  it('leaves it no more, when the pod had to wait for a node', async () => {
    pass(900);
    cluster.all[0].status.startTime = new Date();
    pass(100);

    expect(await claimPod(cluster.pods, cluster.all[0], jobLabels('a'), 600)).toMatchObject({
      spec: { activeDeadlineSeconds: 700 },
    });
  });

  it('of a pod that was given up does not hide the next from adoption', () => {
    const labels = { 'amelia/fence': '1', 'amelia/attempt': '1' };
    const pods = [
      { metadata: { name: 'silent', labels, deletionTimestamp: new Date() } },
      { metadata: { name: 'next', labels } },
    ];

    expect(pods.toSorted(newestFirst).map(nameOf)).toEqual(['next', 'silent']);
  });
});

describe('a job', () => {
  const GRANT = {
    format: 'anthropic',
    model: 'm',
    base_url: 'https://m.test',
    api_key: 'k',
    api_key_env: 'K',
  };
  let sidecars: { silent: string[]; problem: string | null; jobs: { pod: string; job: string }[] };

  beforeEach(async () => {
    const own: typeof sidecars = (sidecars = { silent: [], problem: null, jobs: [] });
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    await once(server, 'listening');
    server.on('connection', (socket, { url = '' }) => {
      const pod = url.slice(1);
      if (own.silent.includes(pod)) return socket.terminate();
      new WorkerLink(socket, {
        onHandover: ({ gateway_token: job }) => own.jobs.push({ pod, job }),
        onEnd: (worker) => worker.close('done'),
      }).greet(own.problem);
    });
    const { port } = server.address() as AddressInfo;
    vi.mocked(dialSidecar).mockImplementation(
      ({ podUid }) => new WebSocket(`ws://127.0.0.1:${port}/${podUid}`),
    );
    return () => void server.close();
  });

  function start(jobId, profile = {}, { fence = 1, attempt = 1, pods = cluster.pods } = {}) {
    const lease = { runId: 'run', jobId, role: 'developer', fence, attempt };
    const egress = { hosts: [], credentials: [] };
    const sandbox = new JobPod(
      { pods, pool, settings: SETTINGS, runnerSettings: {} },
      { ...lease, profile: { ...PROFILE_DEFAULTS, ...profile }, announce: () => {} } as any,
      { fence, model: GRANT, egress, gateway_token: jobId, trusted_certificates: null } as any,
    );
    sandbox.exited.catch(() => {});
    onTestFinished(() => sandbox.stop());
    return sandbox;
  }

  /** Unlike `expect.poll`, it leaves the clock alone. */
  async function until(isSo) {
    while (!isSo()) await sleep(5);
  }

  async function podsWithJobs(count = 1) {
    await until(() => sidecars.jobs.length >= count);
    return sidecars.jobs.map(({ pod }) => pod).toSorted();
  }

  it('shares its pod with none that starts at the same time, and takes it along when it ends', async () => {
    const warm = cluster.names.toSorted();
    const sandboxes = ['a', 'b', 'c'].map((job) => start(job));

    expect(await podsWithJobs(3)).toEqual([expect.stringMatching(/^developer-/), ...warm]);
    for (const { pod, job } of sidecars.jobs) {
      expect((await cluster.pods.list(jobLabels(job))).map(nameOf)).toEqual([pod]);
    }
    await Promise.all(sandboxes.map((sandbox) => sandbox.stop()));
    expect(cluster.names).toEqual([]);
  });

  it('lists no pods if its worker has seen a warm one', async () => {
    await pool.tend();
    const list = vi.spyOn(cluster.pods, 'list');
    start('a');

    expect(await podsWithJobs()).toEqual([expect.stringMatching(/^warm-/)]);
    expect(list).not.toHaveBeenCalled();
  });

  it("leaves alone a pod that has become another job's since then, and finds the next", async () => {
    await pool.tend();
    const taken = cluster.names;
    for (const pod of structuredClone(cluster.all)) await claimPod(cluster.pods, pod, jobLabels('b'), 600);
    await cluster.worker().tend();
    start('a');

    expect(await podsWithJobs()).toEqual([expect.stringMatching(/^warm-/)]);
    expect(taken).not.toContain(sidecars.jobs[0].pod);
    expect((await cluster.pods.list(jobLabels('b'))).map(nameOf)).toEqual(taken);
  });

  it('removes the warm pods that do not answer, and gets a cold one', async () => {
    sidecars.silent = cluster.names;
    start('a');

    expect(await podsWithJobs()).toEqual(['developer-a-1-1']);
    expect(cluster.names).toEqual(['developer-a-1-1']);
  });

  it('gets a cold pod where the cluster lets no pod be changed', async () => {
    cluster.pods.changeAsSeen = () =>
      Promise.reject(new Obstructed({ reason: 'InternalError', message: 'failed calling webhook' }));
    start('a');

    expect(await podsWithJobs()).toEqual(['developer-a-1-1']);
  });

  it('keeps a pod whose claim took effect and got no answer', async () => {
    const { changeAsSeen } = cluster.pods;
    cluster.pods.changeAsSeen = async (...change) => {
      await changeAsSeen(...change);
      throw new Obstructed({ reason: 'ApiServerUnavailable', message: 'timeout' });
    };
    start('a');

    expect(await podsWithJobs()).toEqual([expect.stringMatching(/^warm-/)]);
    expect(await cluster.pods.list(jobLabels('a'))).toHaveLength(1);
  });

  it('gives no key to a warm pod whose network is open (promise 6)', async () => {
    sidecars.problem = 'The network is open.';
    const sandbox = start('a');

    await expect(sandbox.exited).rejects.toThrow('The network is open.');
    await sandbox.stop();
    expect([sidecars.jobs, cluster.all.length]).toEqual([[], 1]);
  });

  it('leaves no pod behind when it is cancelled in the middle of a claim (promise 11)', async () => {
    const { changeAsSeen } = cluster.pods;
    const cancelled = Promise.withResolvers<void>();
    cluster.pods.changeAsSeen = (...change) => {
      cancelled.resolve(sandbox.stop());
      return changeAsSeen(...change);
    };
    const sandbox = start('a');
    await cancelled.promise;

    expect(cluster.all.map(({ metadata }) => metadata.labels['amelia/role'])).toEqual(['warm']);
    expect(sidecars.jobs).toEqual([]);
  });

  describe('keeps its adopted pod (promise 1)', () => {
    /** The requests of a worker that freezes just before its first removal, until job `a` has a successor. */
    function freezing(fence = 2) {
      let adoption;
      const adopt = async () => {
        const handedOver = sidecars.jobs.length;
        sidecars.silent = [];
        start('a', {}, { fence });
        await podsWithJobs(handedOver + 1);
      };
      const removeAsSeen = async (pod) => {
        await (adoption ??= adopt());
        return cluster.pods.removeAsSeen(pod);
      };
      return { ...cluster.pods, removeAsSeen };
    }

    async function expectOnePod(fence = 2) {
      expect(await cluster.pods.list(jobLabels('a'))).toMatchObject([
        { metadata: { name: sidecars.jobs.at(-1)?.pod, labels: { 'amelia/fence': String(fence) } } },
      ]);
    }

    async function leftPod() {
      const sandbox = start('a');
      await podsWithJobs();
      await sandbox.leave();
    }

    it('from a worker that froze in its claim, and missed the greeting', async () => {
      sidecars.silent = cluster.names;
      const stale = start('a', {}, { pods: freezing() });

      await expect(stale.exited).rejects.toThrow(Revocation);
      await stale.stop();
      await expectOnePod();
    });

    it('from a worker that froze as it stopped the pod', async () => {
      const stale = start('a', {}, { pods: freezing() });
      await podsWithJobs();
      await stale.stop();

      await expectOnePod();
    });

    it('from a worker that froze as it cleared up for another attempt', async () => {
      await leftPod();
      const stale = start('a', {}, { fence: 2, attempt: 2, pods: freezing(3) });

      await expect(stale.exited).rejects.toThrow(Revocation);
      await expectOnePod(3);
    });

    it('from a sweeper that froze before the job was resumed', async () => {
      await leftPod();
      const [pod] = await cluster.pods.list(jobLabels('a'));
      await removeIfOrphan(freezing(), pod, { isOwed: async () => false });

      await expectOnePod();
    });

    it('from a worker that froze as it adopted the pod', async () => {
      await leftPod();
      const changeAsSeen = async (...change) => {
        start('a', {}, { fence: 3 });
        await podsWithJobs(2);
        return cluster.pods.changeAsSeen(...change);
      };
      const stale = start('a', {}, { fence: 2, pods: { ...cluster.pods, changeAsSeen } });

      await expect(stale.exited).rejects.toThrow(Revocation);
      await expectOnePod(3);
    });

    it('where the cluster lets no pod be changed', async () => {
      await leftPod();
      cluster.pods.changeAsSeen = () => Promise.reject(new Obstructed({ reason: 'Forbidden', message: '' }));
      start('a', {}, { fence: 2 });

      expect(new Set(await podsWithJobs(2)).size).toBe(1);
    });
  });

  it('has warm pods make way on a full node, until its own is scheduled', async () => {
    const [kept] = cluster.names;
    cluster.firstStatus = NO_ROOM;
    start('a', { image: 'golang:1.25' });
    await until(() => cluster.watchers.has('developer-a-1-1'));

    await vi.advanceTimersByTimeAsync(1_000);
    expect(cluster.names).toEqual([kept, 'developer-a-1-1']);

    cluster.watchers.get('developer-a-1-1')(Object.assign(cluster.all[1], { status: RUNNING }));
    await vi.advanceTimersByTimeAsync(3_000);
    expect(cluster.names).toEqual([kept, 'developer-a-1-1']);
    expect(await podsWithJobs()).toEqual(['developer-a-1-1']);
  });
});
