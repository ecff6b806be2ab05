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
export { checkIsolation, recheckIsolation } from './isolation.ts';
export { PrivateHosts } from './private-hosts.ts';
export { REFUSAL_HEADER, RefusedError } from './refusals.ts';
export { socketReady } from './socket-ready.ts';
export { MAX_FRAME_BYTES } from './link/channel.ts';
export { RemoteHost } from './link/remote-host.ts';
export { SidecarLink } from './link/sidecar-link.ts';
export {
  dialSidecar,
  type LinkEndpoint,
  type LinkIdentity,
  listenForWorkers,
  readLinkIdentity,
} from './link/transport.ts';
export { WorkerLink } from './link/worker-link.ts';
