export { startProxy } from './proxy.ts';
export { ownEgress } from './egress/own-egress.ts';
