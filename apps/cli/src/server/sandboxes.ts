import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { AmeliaError } from '@amelia/contracts';
import { ownEgress, startProxy } from '@amelia/proxy';
import { LocalSandboxes, platformSandboxes, SandboxesByProfile, type SandboxProvider } from '@amelia/sandbox';
import type { Context } from '../context.ts';

export async function sandboxesFor({ data, environment }: Context): Promise<SandboxProvider> {
  const { AMELIA_SANDBOX, AMELIA_KUBERNETES: settings, AMELIA_GATEWAY_KEY: gatewayKey } = environment;
  if (AMELIA_SANDBOX === 'local') {
    const runnerPath = createRequire(import.meta.url).resolve('#runner');
    const directory = data.path('sandboxes');
    const startEgress = ownEgress(environment.AMELIA_GATEWAY_PRIVATE_HOSTS);
    const confinement = { dataDirectory: dirname(directory), readable: environment.AMELIA_SANDBOX_READABLE };
    const tunnelled = { directory, bundleFolder: dirname(runnerPath), startProxy, startEgress };
    return new SandboxesByProfile({
      local: new LocalSandboxes({ directory, runnerPath, startProxy, startEgress, confinement }),
      ...platformSandboxes(environment, tunnelled),
    });
  }
  if (!settings || !gatewayKey) {
    throw new AmeliaError(
      'VALIDATION_ERROR',
      'A worker with AMELIA_SANDBOX=kubernetes needs AMELIA_KUBERNETES and AMELIA_GATEWAY_KEY. Install the Helm chart, which sets them.',
    );
  }
  // Kubernetes' client is large, and only a worker in a cluster pays for it.
  const { KubernetesSandboxes } = await import('@amelia/sandbox/kubernetes');
  return new KubernetesSandboxes({ settings, gatewayKey, variables: process.env });
}
