import type { V1Pod } from '@kubernetes/client-node';
import type { ClusterInstallation } from '../../../cluster-tests/support/cluster-installation.ts';
import { containerOf, kubectl, nameOf } from '../../../cluster-tests/support/kubernetes.ts';
import { jobPods, type Part, podOf, releasePods } from '../../../cluster-tests/support/release.ts';
import { killContainer } from '../../../cluster/controls.ts';
import { eventually } from '../../../support/eventually.ts';
import { type Blow, DATABASE, type Harm } from './site.ts';

const WORKERS = 'app.kubernetes.io/component=worker';

/** An upgrade waits for every pod of the release, so all blows at those take turns. */
const RELEASE = 'release';

export function clusterBlows(
  amelia: ClusterInstallation,
  values: object,
  short: boolean,
): Record<string, Blow> {
  let upgrades = 0;
  const essential: Record<string, Blow> = {
    'delete job pod': {
      part: 'job',
      async strike({ jobId }) {
        const [pod] = await jobPods(`amelia/job=${jobId}`);
        if (pod) await remove(pod);
        return pod ? { victims: [jobId] } : null;
      },
    },
    'kill worker': atWorker((pod) => killContainer(...containerOf(pod))),
    'rolling upgrade': {
      part: RELEASE,
      async strike(aim) {
        const victims = (await releasePods(WORKERS)).map(addressOf);
        // Every Deployment has this value.
        const over = amelia.apply({ ...values, logLevel: ++upgrades % 2 === 1 ? 'debug' : 'info' });
        await Promise.race([
          over,
          eventually('a new worker', () => aim.witness.hasPassedOn(aim), 8 * 60_000),
        ]);
        return { victims, over };
      },
    },
  };
  if (short) return essential;
  return {
    ...essential,
    'delete worker pod': atWorker(remove),
    'delete api pod': replacing('api', []),
    'delete events pod': replacing('events', []),
    'delete Valkey pod': replacing('valkey', []),
    'delete PostgreSQL pod': replacing('postgresql', [DATABASE]),
  };
}

function atWorker(harm: (pod: V1Pod) => Promise<unknown>): Blow {
  return {
    part: RELEASE,
    async strike(aim): Promise<Harm | null> {
      const pod = (await releasePods(WORKERS)).find((one) => addressOf(one) === aim.holder);
      if (!pod) return null;
      await harm(pod);
      return { victims: [aim.holder], over: eventually('a successor', () => aim.witness.hasPassedOn(aim)) };
    },
  };
}

function replacing(part: Part, victims: string[]): Blow {
  return {
    part: RELEASE,
    async strike() {
      const pod = await podOf(part);
      return { victims, over: remove(pod).then(() => podOf(part)) };
    },
  };
}

/** Resolves once it has gone. */
function remove(pod: V1Pod): Promise<string> {
  return kubectl(
    'delete',
    'pod',
    `--namespace=${pod.metadata?.namespace}`,
    nameOf(pod),
    '--ignore-not-found',
  );
}

function addressOf({ status }: V1Pod): string {
  return status?.podIP ?? '';
}
