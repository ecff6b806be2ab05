import { randomUUID } from 'node:crypto';
import { bash, say, type ScriptedReply } from '@amelia/scripted-model';
import type { V1Container, V1Pod } from '@kubernetes/client-node';
import { type Figure, median } from '../support/figures.ts';
import type { ClusterInstallation } from '../../cluster-tests/support/cluster-installation.ts';
import { apply, kubectl, logOf } from '../../cluster-tests/support/kubernetes.ts';
import { JOBS_NAMESPACE } from '../../cluster-tests/support/release.ts';
import { succeeded } from '../../support/api.ts';

const MAX_OVER_EMPTY_POD = 2;

interface EmptyPod {
  readyMs: number;
  listeningMs: number;
}

/** Jobs and empty pods take turns, so both meet the same machine. */
export async function jobStart(amelia: ClusterInstallation, starts: number): Promise<Figure[]> {
  const jobsMs: number[] = [];
  const empties: EmptyPod[] = [];
  while (jobsMs.length < starts) {
    const { tookMs, pod } = await startJob(amelia);
    jobsMs.push(tookMs);
    empties.push(await startEmptyPod(pod));
  }
  const figure = { name: 'Job queued to first model request', value: median(jobsMs), unit: 'ms' } as const;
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
  ];
}

/** An approval queues the Developer's job. */
async function startJob(amelia: ClusterInstallation): Promise<{ tookMs: number; pod: V1Pod }> {
  let pod: V1Pod = {};
  const developer = async (): Promise<ScriptedReply[]> => {
    pod = await workflow.runningPod('developer');
    return [bash('touch done.txt'), say('Done.')];
  };
  const workflow = await amelia.workflow({ script: { developer } });
  await workflow.reaches('blocked');
  await workflow.leavesNoPod();

  const queuedAt = performance.now();
  succeeded(await workflow.act('approve'));
  await workflow.reaches('completed');
  await workflow.leavesNoPod();
  return { tookMs: (workflow.calls('developer')[0]?.receivedAt ?? NaN) - queuedAt, pod };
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
