import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { bash, say, type ScriptedReply } from '@amelia/scripted-model';
import type { V1Container, V1Pod } from '@kubernetes/client-node';
import { type Figure, median } from '../support/figures.ts';
import type { ClusterInstallation } from '../../cluster-tests/support/cluster-installation.ts';
import { apply, kubectl, logOf, nameOf } from '../../cluster-tests/support/kubernetes.ts';
import type { Project } from '../../cluster-tests/support/outside/outside.ts';
import { jobPods, JOBS_NAMESPACE, readyWarmPods } from '../../cluster-tests/support/release.ts';
import { succeeded } from '../../support/api.ts';
import { eventually } from '../../support/eventually.ts';

const MAX_OVER_EMPTY_POD = 2;
const MIN_SPEED_UP = 8;
/** From the start of a warm pod's runner until it has loaded, with time to spare. */
const WARM_UP_MS = 1_500;

interface JobStart {
  firstRequestMs: number;
  secondRequestMs: number;
  pod: V1Pod;
}

interface EmptyPod {
  readyMs: number;
  listeningMs: number;
}

/** Cold jobs, warm jobs and empty pods take turns, so all meet the same machine. */
export async function jobStart(amelia: ClusterInstallation, starts: number): Promise<Figure[]> {
  const project = amelia.outside.project();
  const [cold, warm, empties]: [JobStart[], JobStart[], EmptyPod[]] = [[], [], []];
  while (cold.length < starts) {
    const start = await startJob(amelia, project, 'cold');
    cold.push(start);
    empties.push(await startEmptyPod(start.pod));
    warm.push(await startJob(amelia, project, 'warm'));
  }
  const medianOf = (jobs: JobStart[], time: 'firstRequestMs' | 'secondRequestMs'): number =>
    median(jobs.map((job) => job[time]));
  const figure = {
    name: 'Job queued to first model request',
    value: medianOf(cold, 'firstRequestMs'),
    unit: 'ms',
  } as const;
  return [
    {
      ...figure,
      baseline: { name: 'empty pod, ready', value: median(empties.map(({ readyMs }) => readyMs)) },
      target: { kind: 'ratio', atMost: MAX_OVER_EMPTY_POD },
    },
    {
      ...figure,
      baseline: {
        name: 'empty pod, listening',
        value: median(empties.map(({ listeningMs }) => listeningMs)),
      },
    },
    {
      name: 'The same with a warm pod',
      value: medianOf(warm, 'firstRequestMs'),
      unit: 'ms',
      baseline: { name: 'cold pod', value: figure.value },
      target: { kind: 'speed-up', atLeast: MIN_SPEED_UP },
    },
    {
      name: 'With a warm pod, to the request after the first command',
      value: medianOf(warm, 'secondRequestMs'),
      unit: 'ms',
      baseline: { name: 'cold pod', value: medianOf(cold, 'secondRequestMs') },
    },
  ];
}

/** An approval queues the Developer's job. */
async function startJob(
  amelia: ClusterInstallation,
  project: Project,
  kind: 'cold' | 'warm',
): Promise<JobStart> {
  let pod: V1Pod = {};
  const developer = async ({ step }: { step: number }): Promise<ScriptedReply[]> => {
    if (step === 1) pod = await workflow.runningPod('developer');
    return [bash('touch done.txt'), say('Done.')];
  };
  const workflow = await amelia.workflow({ project, script: { developer } });
  await workflow.reaches('blocked');
  await workflow.leavesNoPod();
  if (kind === 'warm') {
    await resizePool(1);
    await readyWarmPods(1);
    await sleep(WARM_UP_MS);
  }

  const queuedAt = performance.now();
  succeeded(await workflow.act('approve'));
  // Asking the api how it goes would take time from the job.
  await eventually('two model calls', () => workflow.calls('developer').length >= 2);
  await resizePool(0);
  await workflow.reaches('completed');
  await eventually('all job pods to go', async () => (await jobPods()).length === 0);
  if (nameOf(pod).startsWith('warm-') !== (kind === 'warm'))
    throw new Error(`A ${kind} job ran in ${nameOf(pod)}.`);
  const [firstRequestMs = NaN, secondRequestMs = NaN] = workflow
    .calls('developer')
    .map(({ receivedAt }) => receivedAt - queuedAt);
  return { firstRequestMs, secondRequestMs, pod };
}

/** What `jobs.warmPods` sets. Through Helm, 0 would also restart the workers. */
export async function resizePool(size: number): Promise<void> {
  const patch = JSON.stringify({ data: { size: String(size) } });
  await kubectl('patch', 'configmap/amelia-warm-pool', `--namespace=${JOBS_NAMESPACE}`, `--patch=${patch}`);
}

/** A job's own pod, with an empty server for its sidecar and its runner, and no kit to copy. */
async function startEmptyPod({ spec }: V1Pod): Promise<EmptyPod> {
  const [sidecar, runner] = [spec?.initContainers?.[0], spec?.containers[0]];
  if (!sidecar || !runner) throw new Error("A job's pod has no sidecar or no runner.");
  const metadata = { name: `empty-${randomUUID().slice(0, 8)}`, namespace: JOBS_NAMESPACE };
  const containers = { initContainers: [emptied(sidecar, 8001)], containers: [emptied(runner, 8002)] };
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata,
    spec: { ...spec, nodeName: undefined, ...containers },
  };
  const target = [`--namespace=${JOBS_NAMESPACE}`, `pod/${metadata.name}`];

  await apply(pod);
  // Taken after kubectl has ended, so that its own start does not flatter the comparison.
  const createdAt = Date.now();
  await kubectl('wait', '--for=condition=Ready', '--timeout=2m', ...target);
  const readyMs = Date.now() - createdAt;
  const listeningAt = await Promise.all([sidecar, runner].map(({ name }) => logOf(pod, name)));
  await kubectl('delete', ...target);
  return { readyMs, listeningMs: Math.max(...listeningAt.map(Number)) - createdAt };
}

function emptied(container: V1Container, port: number): V1Container {
  const server = `http.createServer().listen(${port}, () => console.log(String(Date.now())));
    process.on('SIGTERM', () => process.exit());`;
  return {
    ...container,
    command: ['node', '-e', server],
    env: [],
    readinessProbe: { tcpSocket: { port }, periodSeconds: 1 },
  };
}
