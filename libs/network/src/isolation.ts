import { request } from 'node:http';
import { connect, type Socket } from 'node:net';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { GATEWAY_PORTS, messageOf } from '@amelia/contracts';

/** A policy takes hold some time after its pod starts, and nothing says when. */
const POLICY_LAG_MS = 10_000;
const ROUNDS = 4;
const PAUSE_MS = 30;
const ROUND_TRIP_TIMEOUT_MS = 2_000;

export interface IsolationOptions {
  ports?: { tunnel: number; canary: number };
  patienceMs?: number;
}

/** Null once this pod reaches the gateway and not its canary. Otherwise the cause, and the way out. */
export async function checkIsolation(
  { address }: { address: string },
  { ports = GATEWAY_PORTS, patienceMs = POLICY_LAG_MS }: IsolationOptions = {},
): Promise<string | null> {
  const deadline = performance.now() + patienceMs;
  for (;;) {
    const trouble = await reachesCanary(address, ports).then(
      (reached) =>
        reached
          ? `This cluster does not enforce network policies: the job's pod reached port ${ports.canary} of the gateway, which its policy forbids. Install a network plug-in that enforces them, such as Calico or Cilium, and remove any policy that allows more in the jobs' namespace.`
          : null,
      (error: unknown) =>
        `The job's pod cannot reach the gateway at ${address}, port ${ports.tunnel} (${messageOf(error)}). Check that the gateway's pods are ready, and that the chart's network policies are in place.`,
    );
    if (!trouble || performance.now() >= deadline) return trouble;
    await sleep(PAUSE_MS);
  }
}

/**
 * For a pod whose check lies some time back. The races are run again without their pauses, and on any doubt
 * the whole check is.
 */
export async function recheckIsolation(
  earlierProblem: string | null,
  gateway: { address: string },
  options: IsolationOptions = {},
): Promise<string | null> {
  const inDoubt =
    earlierProblem !== null ||
    (await reachesCanary(gateway.address, options.ports ?? GATEWAY_PORTS, 0).catch(() => true));
  return inDoubt ? checkIsolation(gateway, options) : null;
}

/**
 * A forbidden connection is dropped in silence, so there is no answer to wait for. But an open canary answers
 * sooner than the gateway beside it, which was asked later: silence counts once it has lost that race every time.
 */
async function reachesCanary(
  address: string,
  ports: Required<IsolationOptions>['ports'],
  pauseMs = PAUSE_MS,
): Promise<boolean> {
  const attempts: Socket[] = [];
  let reached = false;
  try {
    for (let round = 0; round < ROUNDS && !reached; round++) {
      attempts.push(connect(ports.canary, address, () => (reached = true)).on('error', () => {}));
      await roundTrip(address, ports.tunnel);
      await (pauseMs > 0 ? sleep(pauseMs) : setImmediate());
    }
    return reached;
  } finally {
    for (const attempt of attempts) attempt.destroy();
  }
}

function roundTrip(host: string, port: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const asking = request({ host, port, method: 'OPTIONS', agent: false, timeout: ROUND_TRIP_TIMEOUT_MS });
    asking.on('response', (answer) => answer.resume().on('close', resolve));
    asking.on('timeout', () => asking.destroy(new Error('no answer')));
    asking.on('error', reject).end();
  });
}
