import { connect } from 'node:net';
import type { Dial } from './gateway-dialer.ts';
import { socketReady } from './socket-ready.ts';

const DIAL_TIMEOUT_MS = 30_000;

/** For a machine with an open network, which has no gateway. */
export const dialDirectly: Dial = async (host, port) =>
  socketReady(connect({ host, port, noDelay: true }), 'connect', DIAL_TIMEOUT_MS);
