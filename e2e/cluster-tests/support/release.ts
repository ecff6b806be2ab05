import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { V1Pod } from '@kubernetes/client-node';
import { eventually } from '../../support/eventually.ts';
import { exec, helm, list } from './kubernetes.ts';

export const CHART = join(import.meta.dirname, '../../../charts/amelia');
export const RELEASE = 'amelia';
export const NAMESPACE = 'amelia-e2e';
export const JOBS_NAMESPACE = 'amelia-e2e-jobs';

export type Part =
  'api' | 'events' | 'gateway' | 'postgresql' | 'valkey' | 'architect' | 'developer' | 'reviewer';
const WORKERS: Part[] = ['architect', 'developer', 'reviewer'];

/** A killed worker's job waits so long. A live worker loses its job if it stalls for three quarters of it. */
const LEASE_SECONDS = 10;

/** Small requests, so that ten jobs fit on one small node. */
const SMALL = { requests: { cpu: '10m', memory: '64Mi' } };

/**
 * Installs the chart, or brings the release to these values, of which the later win. Where nothing changes that is
 * quick, which is how test files share one release.
 */
export async function installOrUpgrade(folder: string, ...values: object[]): Promise<void> {
  const [, repository, tag] = /^(.+):([^:/]+)$/.exec(process.env.AMELIA_E2E_IMAGE ?? '') ?? [];
  if (!tag)
    throw new Error('Run this with `npm run test:cluster`, and give AMELIA_E2E_IMAGE a tag if you set it.');
  const own = {
    image: { repository, tag },
    jobs: { namespace: { name: JOBS_NAMESPACE }, resources: SMALL, sidecarResources: SMALL },
    workers: { extraEnv: [{ name: 'AMELIA_LEASE_SECONDS', value: `${LEASE_SECONDS}` }] },
  };
  const files = [];
  for (const [index, layer] of [own, ...values].entries()) {
    const file = join(folder, `values-${index}.json`);
    await writeFile(file, JSON.stringify(layer));
    files.push(`--values=${file}`);
  }
  const options = ['--install', '--create-namespace', '--wait', '--timeout=8m'];
  await helm('upgrade', RELEASE, CHART, `--namespace=${NAMESPACE}`, ...options, ...files);
  await eventually('the replaced pods to end', async () =>
    (await releasePods()).every(({ metadata }) => !metadata?.deletionTimestamp),
  );
}

export function releasePods(selector?: string): Promise<V1Pod[]> {
  return list<V1Pod>('pods', NAMESPACE, selector);
}

/** Waits for one that is ready. A role stands for its worker. */
export function podOf(part: Part): Promise<V1Pod> {
  const selector = WORKERS.includes(part) ? `amelia/role=${part}` : `app.kubernetes.io/component=${part}`;
  return eventually(`a pod of ${part}`, async () =>
    (await releasePods(selector)).find(
      ({ metadata, status }) => !metadata?.deletionTimestamp && status?.containerStatuses?.[0]?.ready,
    ),
  );
}

export function jobPods(selector?: string): Promise<V1Pod[]> {
  return list<V1Pod>('pods', JOBS_NAMESPACE, selector);
}

/** Waits until the pool has so many pods, all running, and no others. */
export function readyWarmPods(count: number): Promise<V1Pod[]> {
  return eventually(`${count} warm pods`, async () => {
    const pods = await jobPods('amelia/role=warm');
    const areReady = pods.every(
      ({ metadata, status }) => status?.phase === 'Running' && !metadata?.deletionTimestamp,
    );
    return areReady && pods.length === count ? pods : undefined;
  });
}

/** For what the API does not show. */
export async function query<Row>(select: string): Promise<Row[]> {
  const json = `SELECT coalesce(json_agg(found), '[]') FROM (${select}) found`;
  const psql = ['psql', '--username=amelia', '--tuples-only', '--no-align', '--command', json];
  const { exitCode, output } = await exec(await podOf('postgresql'), psql);
  if (exitCode !== 0) throw new Error(output);
  return JSON.parse(output) as Row[];
}
