import { bash, say } from '@amelia/scripted-model';
import { expect, it, onTestFinished } from 'vitest';
import { killContainer, setEnforcement } from '../cluster/controls.ts';
import { eventually } from '../support/eventually.ts';
import { seriesIn } from '../support/scrape.ts';
import type { ClusterInstallation } from './support/cluster-installation.ts';
import { containerOf, kubectl, nameOf } from './support/kubernetes.ts';
import { jobPods, JOBS_NAMESPACE, podOf, readyWarmPods } from './support/release.ts';
import { needsTestCluster, sharedRelease } from './support/suite.ts';

let amelia: ClusterInstallation;
sharedRelease((installed) => (amelia = installed), { jobs: { warmPods: 1, resourceQuota: { pods: 2 } } });

const inJobs = (...args: string[]) => kubectl(...args, `--namespace=${JOBS_NAMESPACE}`);

async function metricsOf(role) {
  const url = await amelia.doors.open(`pod/${nameOf(await podOf(role))}`, 8422);
  return seriesIn(await (await fetch(`${url}/metrics`, { headers: amelia.headers })).text());
}

it('gives a warm pod to one job, checked for its network and adopted if need be, and makes room (promises 3 and 6)', async (test) => {
  needsTestCluster(test);
  const [first] = await readyWarmPods(1);
  for (const secret of await amelia.secrets()) expect(JSON.stringify(first)).not.toContain(secret);

  // With the network open, the sidecar takes seconds over its greeting, and its worker dies in that time.
  await setEnforcement(false);
  onTestFinished(() => setEnforcement(true));
  const architect = await podOf('architect');
  const reply = Promise.withResolvers<void>();
  const developer = () => reply.promise.then(() => [bash('cp README.md copy.md'), say('Done.')]);
  const workflow = await amelia.workflow({ script: { developer } });
  expect(nameOf(await workflow.runningPod())).toBe(nameOf(first));
  await killContainer(...containerOf(architect));
  expect(await workflow.record()).toEqual([{ role: 'architect', entries: [] }]);
  await eventually("the adopter's fence on the pod", async () =>
    (await workflow.pods()).some(({ metadata }) => metadata?.labels?.['amelia/fence'] === '2'),
  );
  await setEnforcement(true);

  await workflow.reaches('blocked');
  expect(await workflow.eventsOf('sandbox_adopted')).toMatchObject([
    { message: expect.stringContaining(nameOf(first)) },
  ]);
  expect(workflow.calls()).toHaveLength(1);
  await workflow.leavesNoPod();
  const [second] = await readyWarmPods(1);
  expect(nameOf(second)).not.toBe(nameOf(first));

  await workflow.approvePlan();
  await eventually("the Developer's call", () => workflow.calls('developer').length > 0);
  expect(await workflow.pods()).toMatchObject([{ metadata: { name: nameOf(second) } }]);
  expect((await workflow.pods())[0].metadata?.ownerReferences).toBeUndefined();

  // The Developer and the next warm pod fill the quota, and this job needs another kind of pod.
  await readyWarmPods(1);
  const other = await amelia.workflow({ profile: { resources: { limits: { memory: '1Gi' } } } });
  await other.reaches('blocked');
  await other.event('sandbox_waiting', /QuotaExceeded/);
  expect((await metricsOf('architect'))['amelia_warm_pool_misses_total{reason="unsuited"}']).toBe(1);
  expect((await metricsOf('developer')).amelia_warm_pool_hits_total).toBe(1);

  reply.resolve();
  await workflow.reaches('completed');
  expect(workflow.project.hosted.files(workflow.branch)).toContain('copy.md');

  // As an uninstall does, where the namespace stays.
  await readyWarmPods(1);
  await inJobs('delete', 'configmap/amelia-warm-pool');
  await eventually('the warm pod to go', async () => (await jobPods()).length === 0);
});
