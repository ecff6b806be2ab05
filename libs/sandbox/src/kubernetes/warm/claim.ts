import type { V1Pod } from '@kubernetes/client-node';
import { hasLabels, nameOf } from '../pod-labels.ts';
import type { Pods } from '../pods.ts';

/**
 * One write takes a pod out of the pool and gives it a job's labels, by which the next worker would find it.
 * Null if the pod is another's, has changed, or may not be changed. May be repeated.
 */
export async function claimPod(
  pods: Pick<Pods, 'changeAsSeen' | 'read'>,
  warm: V1Pod,
  labels: Record<string, string>,
  deadlineSeconds: number,
): Promise<V1Pod | null> {
  // Kubernetes counts from when a node took the pod, and lets a deadline be lowered only.
  const startedMs = Number(warm.status?.startTime ?? warm.metadata?.creationTimestamp);
  const waitedSeconds = Math.max(0, Math.ceil((Date.now() - startedMs) / 1_000));
  const activeDeadlineSeconds = Math.min(
    waitedSeconds + deadlineSeconds,
    warm.spec?.activeDeadlineSeconds ?? Infinity,
  );
  const change = { metadata: { labels, ownerReferences: null }, spec: { activeDeadlineSeconds } };
  // Waiting out a refusal, as of an admission webhook, would hold up a job that a cold pod can run.
  const claimed = await pods.changeAsSeen(warm, change).catch(() => null);
  if (claimed) return claimed;
  // The claim may have taken effect all the same, by a request whose answer was lost.
  const changed = await pods.read(nameOf(warm));
  return changed && hasLabels(changed, labels) ? changed : null;
}
