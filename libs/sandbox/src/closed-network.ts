import { SIDECAR_PORTS } from '@amelia/contracts';
import { egressEnvironment } from '@amelia/network';

/**
 * Only the agent's Node gets the settings for Node. The runner's own talks to loopback alone, and in a pod it may
 * start before the certificate is there.
 */
export function shellEgressEnvironment(certificateFile: string): Record<string, string> {
  const settings = egressEnvironment(`http://127.0.0.1:${SIDECAR_PORTS.egress}`, certificateFile);
  return Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [name.replace(/^NODE_/, 'AMELIA_SHELL_NODE_'), value]),
  );
}
