import { connect } from 'node:net';
import { SIDECAR_PORTS } from '@amelia/contracts';
import { rehearse } from './rehearsal.ts';

/** In a warm pod: gets ready for any job, and waits. True when the sidecar has one, and false if it cannot be asked. */
export async function awaitJob(): Promise<boolean> {
  const called = new AbortController();
  const room = connect(SIDECAR_PORTS.waitingRoom, '127.0.0.1').on('error', () => {});
  room.on('close', () => called.abort()).resume();
  // Without it the job is slower to start, and no worse.
  rehearse(called.signal).catch((error: unknown) => called.signal.aborted || console.error(error));
  return new Promise((resolve) => room.on('close', (hadError) => resolve(!hadError)));
}
