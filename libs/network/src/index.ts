export { signJobToken, verifyJobToken } from './job-token.ts';
export { dialDirectly } from './direct-dialer.ts';
export { egressEnvironment } from './egress-environment.ts';
export { type Dial, gatewayDialer } from './gateway-dialer.ts';
export {
  type Endpoint,
  endpointOf,
  formatEndpoint,
  hostPatternOf,
  isListed,
  modelHostsOf,
  parseEndpoint,
  patternFor,
} from './hosts.ts';
export { checkIsolation, type IsolationOptions, recheckIsolation } from './isolation.ts';
export { familyOf, isPrivateAddress } from './private-addresses.ts';
export { PrivateHosts } from './private-hosts.ts';
export { REFUSAL_HEADER, type RefusalKind, RefusedError } from './refusals.ts';
export { MAX_FRAME_BYTES } from './link/channel.ts';
export { RemoteHost } from './link/remote-host.ts';
export { type LinkEnding, SidecarLink } from './link/sidecar-link.ts';
export {
  dialSidecar,
  type LinkEndpoint,
  type LinkIdentity,
  listenForWorkers,
  readLinkIdentity,
} from './link/transport.ts';
export { WorkerLink } from './link/worker-link.ts';
