import { report, short } from '../support/benchmark.ts';
import { ClusterInstallation } from '../../cluster-tests/support/cluster-installation.ts';
import { jobStart, resizePool } from './job-start.ts';
import { sideBySide } from './side-by-side.ts';
import { sidecarMemory } from './sidecar-memory.ts';

const { starts, steps, workflows } = short
  ? { starts: 1, steps: 30, workflows: 2 }
  : { starts: 7, steps: 500, workflows: 10 };

await using amelia = await ClusterInstallation.create();
// The harness shortens leases for its crash tests.
await amelia.apply({ workers: { extraEnv: [] }, jobs: { warmPods: 1 } });
await resizePool(0);

report('In a cluster', [
  ...(await jobStart(amelia, starts)),
  ...(await sidecarMemory(amelia, steps)),
  ...(await sideBySide(amelia, workflows)),
]);
