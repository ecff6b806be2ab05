import {
  type EgressRefusal,
  type Handover,
  type JobHost,
  type RunningProxy,
  SIDECAR_PORTS,
  type SidecarEnvironment,
} from '@amelia/contracts';
import { gatewayDialer, modelHostsOf } from '@amelia/network';
import type { Authority } from '../egress/authority.ts';
import { startEgress } from '../egress/egress.ts';
import { trustAlso } from '../http/trust.ts';
import { startProxy } from '../proxy.ts';

/** The runner's two ways out. The one that it waits for opens last. */
export async function openProxies(
  host: JobHost,
  latestHandover: () => Handover,
  settings: SidecarEnvironment,
  authority: Promise<Authority>,
): Promise<RunningProxy> {
  const { model, mcp, trusted_certificates } = latestHandover();
  if (trusted_certificates) trustAlso(trusted_certificates);

  const outward = {
    dial: gatewayDialer({
      address: settings.AMELIA_GATEWAY_ADDRESS,
      token: () => latestHandover().gateway_token,
    }),
    onRefusal: (refusal: EgressRefusal) => host.refused(refusal),
  };
  await startEgress({
    ...outward,
    port: SIDECAR_PORTS.egress,
    authority: await authority,
    grant: () => latestHandover().egress,
    modelHosts: modelHostsOf(model),
  });
  return startProxy(host, model, {
    ...outward,
    mcp,
    connectsAhead: true,
    port: SIDECAR_PORTS.proxy,
    placeholderKey: settings.AMELIA_PROXY_KEY,
  });
}
