import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { ClusterInstallation } from '../../../cluster-tests/support/cluster-installation.ts';
import { secretsIn } from '../../../cluster-tests/support/kubernetes.ts';
import { jobPods, NAMESPACE } from '../../../cluster-tests/support/release.ts';
import { MODEL_KEY } from '../../../support/installation.ts';
import { FILES, PROFILE } from '../project.ts';
import { clusterBlows } from './cluster-blows.ts';
import { clusterNetwork } from './cluster-network.ts';
import type { Site } from './site.ts';

/** The chart on the test cluster. A short run has one of each pod, no warm pool, and only the blows that need a cluster. */
export async function startClusterSite(short: boolean): Promise<Site> {
  const amelia = await ClusterInstallation.create();
  const { outside } = amelia;
  const each = { replicas: short ? 1 : 2 };
  const values = {
    models: { keys: { ANTHROPIC_API_KEY: MODEL_KEY } },
    api: each,
    events: each,
    gateway: each,
    workers: { architect: each, developer: each, reviewer: each },
    jobs: { warmPods: short ? 0 : 2 },
  };
  try {
    await amelia.apply(values);
    const database = new URL(await amelia.doors.open('service/amelia-postgresql', 5432));
    const password = (await secretsIn(NAMESPACE))['amelia-postgresql']?.password ?? '';
    return {
      model: outside.model,
      databaseUrl: `postgres://amelia:${encodeURIComponent(password)}@${database.host}/amelia`,
      headers: amelia.headers,
      profile: await amelia.profile({ ...PROFILE, allow_hosts: [outside.hosts.listedPrivate.name] }),
      blows: clusterBlows(amelia, values, short),
      secrets: await amelia.secrets(),
      // /usr and /opt are the image's, which was built before the release had any secret.
      searched: `$(find / -mindepth 1 -maxdepth 1 ! -type l | grep -vxE '/(usr|opt|proc|sys|dev)') /proc/[0-9]*/{environ,cmdline}`,
      network: await clusterNetwork(amelia),
      sandboxesOutliveWorkers: true,
      gaps: [
        "of promise 10 a checkout, since these repositories are hosted. The host's other branches are checked",
        'frozen processes. The run without `--cluster` covers both',
        'a real kubelet and network plug-in',
      ],
      urlsOf: (part) => [amelia.urls[part]],
      newProject() {
        const { url, hosted } = outside.project(FILES);
        return { repository: hosted, origin: { repository: url } };
      },
      async jobsWithSandbox() {
        return (await jobPods()).flatMap(({ metadata }) => metadata?.labels?.['amelia/job'] ?? []);
      },
      saveLogs: (folder) => cp(join(process.env.TEST_CLUSTER_DIR ?? '', 'logs'), folder, { recursive: true }),
      [Symbol.asyncDispose]: () => amelia[Symbol.asyncDispose](),
    };
  } catch (error) {
    await amelia[Symbol.asyncDispose]();
    throw error;
  }
}
