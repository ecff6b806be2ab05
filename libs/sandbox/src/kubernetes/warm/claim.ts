import type { V1Pod } from '@kubernetes/client-node';
import { ageSecondsOf, hasLabels, nameOf } from '../pod-labels.ts';
import type { Pods } from '../pods.ts';

/**
 * One write takes a pod out of the pool and gives it a job's labels, by which the next worker would find it.
 * Null if the pod is another's, or has changed. May be repeated.
 */
export async function claimPod(
  pods: Pick<Pods, 'changeAsSeen' | 'read'>,
  warm: V1Pod,
  labels: Record<string, string>,
  deadlineSeconds: number,
): Promise<V1Pod | null> {
  // Kubernetes counts from the pod's start, and lets a deadline be lowered only.
  const waitedSeconds = Math.max(0, Math.ceil(ageSecondsOf(warm, Date.now())));
  const activeDeadlineSeconds = Math.min(
    waitedSeconds + deadlineSeconds,
    warm.spec?.activeDeadlineSeconds ?? Infinity,
  );
  const claimed = await pods.changeAsSeen(warm, {
    metadata: { labels, ownerReferences: null },
    spec: { activeDeadlineSeconds },
  });
  if (claimed) return claimed;
  // The change may be this very claim, made by a request whose answer was lost.
  const changed = await pods.read(nameOf(warm));
  return changed && hasLabels(changed, labels) ? changed : null;
}
