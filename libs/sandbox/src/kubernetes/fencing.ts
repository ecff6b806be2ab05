import type { V1Pod } from '@kubernetes/client-node';
import { Obstructed } from './obstacles.ts';
import { fenceOf, LABELS } from './pod-labels.ts';
import type { Pods } from './pods.ts';

/** A pod that is starting or ending changes a few times in quick succession. */
const MOST_TRIES = 5;

/** Puts the adopter's fence on a pod, so that no earlier worker can remove it. False if a later one has. May be repeated. */
export function stampPod(pods: Pods, name: string, fence: number): Promise<boolean> {
  const labels = { [LABELS.fence]: String(fence), [LABELS.attempt]: '1' };
  return writeUnlessTaken(pods, name, fence, (pod) =>
    pods.changeAsSeen(pod, { metadata: { labels } }).then(Boolean, (error: Obstructed) => {
      if (error.obstacle.reason === 'ApiServerUnavailable') throw error;
      // Where the cluster lets no pod be changed, one that is adopted unguarded is better than one that is lost.
      return true;
    }),
  );
}

/** False if a worker with a later fence has the pod, which then stays. May be repeated. */
export function removeUnlessTaken(pods: Pods, name: string, fence: number): Promise<boolean> {
  return writeUnlessTaken(pods, name, fence, (pod) => pods.removeAsSeen(pod));
}

/** A worker may freeze between any two steps, so each write holds only for the very version that it has checked. */
async function writeUnlessTaken(
  pods: Pods,
  name: string,
  fence: number,
  writeAsSeen: (pod: V1Pod) => Promise<boolean>,
): Promise<boolean> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const pod = await pods.read(name);
    if (pod && fenceOf(pod) > fence) return false;
    if (!pod || (await writeAsSeen(pod))) return true;
  }
  throw new Obstructed({ reason: 'Conflict', message: `The pod ${name} keeps changing.` });
}
