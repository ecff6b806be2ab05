import type { V1Pod } from '@kubernetes/client-node';
import type { JobStandings } from '../sandbox.ts';
import { CHECK_TIMEOUT_SECONDS } from './check.ts';
import { ageSecondsOf, hasLabels, jobIdOf, LABELS, WARM_ROLE } from './pod-labels.ts';

/** Whether nobody will come for the pod. A warm one is the pool's to remove. */
export async function isOrphan(pod: V1Pod, jobs: Pick<JobStandings, 'isOwed'>): Promise<boolean> {
  const jobId = jobIdOf(pod);
  if (jobId) return !(await jobs.isOwed(jobId));
  if (hasLabels(pod, { [LABELS.role]: WARM_ROLE })) return false;
  return ageSecondsOf(pod, Date.now()) > 2 * CHECK_TIMEOUT_SECONDS;
}
