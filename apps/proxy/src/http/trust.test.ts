import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { dialDirectly } from '@amelia/network';
import { expect, it, onTestFinished } from 'vitest';
import { createAuthority } from '../egress/authority.ts';
import { LOOPBACK, startHost } from '../testing/network.ts';
import { trustAlso } from './trust.ts';
import { TunnelPool } from './tunnel-pool.ts';

async function portOfHostUnder(authority) {
  const context = await authority.contextFor('host.test');
  const server = createServer({ SNICallback: (_name, done) => done(null, context) }, (_request, response) =>
    response.end(),
  );
  await once(server.listen(0, LOOPBACK), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

it("trusts each of an operator's authorities beside the usual ones, and no other", async () => {
  const [first, second, stranger] = await Promise.all([1, 2, 3].map(createAuthority));
  const usual = await startHost((_request, response) => void response.end());
  const ports = [usual.port, ...(await Promise.all([first, second, stranger].map(portOfHostUnder)))];
  const pool = new TunnelPool((_host, port) => dialDirectly(LOOPBACK, port));
  onTestFinished(() => pool.close());
  const request = { method: 'GET', headers: {}, signal: new AbortController().signal };
  const ask = (port) =>
    pool.send(new URL(`https://host.test:${port}`), request).then(
      ({ statusCode }) => statusCode,
      ({ code }) => code,
    );

  trustAlso(first.certificatePem + second.certificatePem);

  expect(await Promise.all(ports.map(ask))).toEqual([200, 200, 200, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE']);
});
