import { randomUUID } from 'node:crypto';
import { type Finding, findingsOf, type Profile } from '@amelia/contracts';
import type { Cluster } from './cluster.ts';
import { StartFailure } from './obstacles.ts';
import { LABELS } from './pod-labels.ts';
import { Pod } from './pod.ts';

/** A check has someone waiting for it. */
export const CHECK_TIMEOUT_SECONDS = 120;

const POD_FINDINGS = findingsOf('pods');
const ISOLATION_FINDINGS = findingsOf('isolation');

/** Starts a pod as a job of this profile would, asks its sidecar about the network, and gives it no job. */
export async function checkPods(cluster: Cluster, profile: Profile): Promise<Finding[]> {
  const start_timeout_seconds = Math.min(cluster.settings.start_timeout_seconds, CHECK_TIMEOUT_SECONDS);
  const settings = { ...cluster.settings, start_timeout_seconds };
  const pod = new Pod(
    { ...cluster, settings },
    { name: `doctor-${randomUUID()}`, fence: 0, profile, onWaiting: () => {} },
  );
  const examine = async (): Promise<Finding[]> => {
    await pod.create({ [LABELS.role]: 'doctor' });
    const [link] = await Promise.all([pod.dial(), pod.running]);
    const message = `A pod of ${profile.image ?? settings.defaults.image} started in ${settings.namespace}.`;
    return [POD_FINDINGS.ok(message), isolation(await link.problem)];
  };
  try {
    const lost = pod.lost.then((ending) => noPod(ending, "See `kubectl get events` in the jobs' namespace."));
    return await Promise.race([examine(), lost]);
  } catch (error) {
    if (error instanceof StartFailure) return noPod(error.problem, error.remedy);
    throw error;
  } finally {
    await pod.remove();
  }
}

function isolation(problem: string | null): Finding {
  if (!problem)
    return ISOLATION_FINDINGS.ok('The pod reached the gateway, and not the port that its policy forbids.');
  // The sidecar gives the cause, and then the way out.
  const [message = problem, ...remedy] = problem.split(/(?<=\.) (?=[A-Z])/);
  return ISOLATION_FINDINGS.failed(message, remedy.join(' '));
}

function noPod(message: string, remedy: string): Finding[] {
  return [
    POD_FINDINGS.failed(message, remedy),
    { check: 'isolation', status: 'warning', message: 'It takes a running pod to check.', remedy: null },
  ];
}
