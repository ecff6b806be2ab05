import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { checkIsolation, recheckIsolation } from './isolation.ts';

async function setUp() {
  const tunnel = createServer((_request, response) => response.writeHead(405).end());
  const canary = createServer();
  await Promise.all([tunnel, canary].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  onTestFinished(() => [tunnel, canary].forEach((server) => server.close()));
  const ports = {
    tunnel: (tunnel.address() as AddressInfo).port,
    canary: (canary.address() as AddressInfo).port,
  };
  const check = (patienceMs: number) => checkIsolation({ address: '127.0.0.1' }, { ports, patienceMs });
  return { tunnel, canary, ports, check };
}

it('passes a pod that reaches the gateway and not the canary', async () => {
  const { canary, check } = await setUp();
  canary.close();
  expect(await check(0)).toBeNull();
});

it('says that policies are not enforced when the canary answers', async () => {
  const { check } = await setUp();
  expect(await check(100)).toMatch(/does not enforce network policies.*Install a network plug-in/);
});

it('waits for a policy that takes hold late', async () => {
  const { canary, check } = await setUp();
  canary.once('connection', () => canary.close());
  expect(await check(60_000)).toBeNull();
});

it('is not fooled by a canary that misses the first attempt', async () => {
  const { tunnel, canary, ports, check } = await setUp();
  canary.close();
  tunnel.once('request', () => canary.listen(ports.canary, '127.0.0.1'));
  expect(await check(0)).toContain('does not enforce');
});

it('does not take a gateway that is away for isolation', async () => {
  const { tunnel, canary, check } = await setUp();
  tunnel.close();
  canary.close();
  expect(await check(100)).toMatch(/cannot reach the gateway at 127\.0\.0\.1.*pods are ready/);
});

it.each([
  ['finds a network that has opened since', null, true, expect.stringContaining('does not enforce')],
  ['passes one that is still closed', null, false, null],
  ['forgets a problem that has passed', 'The gateway was away.', false, null],
])('%s, when it checks again', async (_, earlier, isOpen, expected) => {
  const { canary, ports } = await setUp();
  if (!isOpen) canary.close();
  expect(await recheckIsolation(earlier, { address: '127.0.0.1' }, { ports, patienceMs: 0 })).toEqual(
    expected,
  );
});
