import { connect } from 'node:net';
import { rehearseDrivers } from '@amelia/agent';
import { SIDECAR_PORTS } from '@amelia/contracts';

/** In a warm pod: gets ready for any job, and returns when the sidecar has one, or cannot be asked. */
export async function awaitJob(): Promise<void> {
  const called = new AbortController();
  const room = connect(SIDECAR_PORTS.waitingRoom, '127.0.0.1').on('error', () => {});
  room.on('close', () => called.abort()).resume();
  void rehearseDrivers(called.signal);
  await new Promise((resolve) => room.on('close', resolve));
}
