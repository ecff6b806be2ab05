import { JOB_POD_LABELS } from '@amelia/contracts';
import type { V1Pod } from '@kubernetes/client-node';

export const LABELS = {
  run: 'amelia/run',
  job: 'amelia/job',
  role: 'amelia/role',
  /** Of the latest worker to make, claim or adopt the pod. */
  fence: 'amelia/fence',
  attempt: 'amelia/attempt',
  /** A digest of the spec and the release that a warm pod was made with. */
  build: 'amelia/build',
} as const;

/** The role of a pod that waits for a job. */
export const WARM_ROLE = 'warm';

/** What the chart's network policies know a job pod by. */
export function installationLabels(instance: string): Record<string, string> {
  return { ...JOB_POD_LABELS, 'app.kubernetes.io/instance': instance };
}

export function nameOf(pod: V1Pod): string {
  return pod.metadata?.name ?? '';
}

export function ageSecondsOf(pod: V1Pod, nowMs: number): number {
  return (nowMs - Number(pod.metadata?.creationTimestamp)) / 1_000;
}

export function hasLabels(pod: V1Pod, labels: Record<string, string>): boolean {
  return Object.entries(labels).every(([name, value]) => pod.metadata?.labels?.[name] === value);
}

/** Null for a warm pod, and for that of a check. */
export function jobIdOf(pod: V1Pod): string | null {
  return pod.metadata?.labels?.[LABELS.job] ?? null;
}

export function fenceOf(pod: V1Pod): number {
  return Number(pod.metadata?.labels?.[LABELS.fence]);
}

export function newestFirst(one: V1Pod, other: V1Pod): number {
  const attemptOf = (pod: V1Pod): number => Number(pod.metadata?.labels?.[LABELS.attempt]);
  // A warm pod that did not answer has the same numbers as the pod that took its place.
  const going = (pod: V1Pod): number => (pod.metadata?.deletionTimestamp ? 1 : 0);
  return fenceOf(other) - fenceOf(one) || attemptOf(other) - attemptOf(one) || going(one) - going(other);
}
