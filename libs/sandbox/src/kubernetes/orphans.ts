import type { V1Pod } from '@kubernetes/client-node';
import type { JobStandings } from '../sandbox.ts';
import { CHECK_TIMEOUT_SECONDS } from './check.ts';
import { removeUnlessTaken } from './fencing.ts';
import { ageSecondsOf, fenceOf, hasLabels, jobIdOf, LABELS, nameOf, WARM_ROLE } from './pod-labels.ts';
import type { Pods } from './pods.ts';

type Jobs = Pick<JobStandings, 'isOwed'>;

/** Its job may be resumed, and the pod adopted, between the question and the removal. */
export async function removeIfOrphan(pods: Pods, pod: V1Pod, jobs: Jobs): Promise<void> {
  if (await isOrphan(pod, jobs)) await removeUnlessTaken(pods, nameOf(pod), fenceOf(pod));
}

/** Whether nobody will come for the pod. A warm one is the pool's to remove. */
async function isOrphan(pod: V1Pod, jobs: Jobs): Promise<boolean> {
  const jobId = jobIdOf(pod);
  if (jobId) return !(await jobs.isOwed(jobId));
  if (hasLabels(pod, { [LABELS.role]: WARM_ROLE })) return false;
  return ageSecondsOf(pod, Date.now()) > 2 * CHECK_TIMEOUT_SECONDS;
}
