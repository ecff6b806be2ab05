import { once } from 'node:events';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startHost, startTestGateway } from '../testing/network.ts';
import { CHAT_STREAM, streams } from '../testing/replies.ts';
import { errorOf, REAL_KEY, startRig } from '../testing/rig.ts';

async function setUp({ secure = true, certifiedAs = '', variables = {}, connectsAhead = false } = {}) {
  const provider = await startHost((_request, response) => streams(CHAT_STREAM)(response), {
    secure,
    certifiedAs,
  });
  const connected = once(provider.server, secure ? 'secureConnection' : 'connection');
  const name = `model.test:${provider.port}`;
  const gateway = await startTestGateway([name], variables);
  const onRefusal = vi.fn();
  const dial = vi.fn(gateway.dial);
  const rig = await startRig(
    { base_url: `${secure ? 'https' : 'http'}://${name}/v1` },
    { dial, onRefusal, connectsAhead },
  );
  const settled = async () => (await vi.waitUntil(() => rig.host.settleCall.mock.lastCall, 30_000))[1];
  return { ...rig, provider, gateway, dial, connected, onRefusal, settled };
}

it.each([true, false])('makes one call after another on one tunnel (TLS: %s)', async (secure) => {
  const { call, provider, gateway, settled } = await setUp({ secure });
  await (await call()).text();
  expect(await (await call()).text()).toContain('[DONE]');
  expect(provider.received.map(({ headers }) => headers.authorization)).toEqual(
    Array(2).fill(`Bearer ${REAL_KEY}`),
  );
  expect(gateway.resolve).toHaveBeenCalledOnce();
  expect((await settled()).tokens.input_tokens).toBeGreaterThan(0);
});

describe.each([true, false])('a tunnel that is opened ahead (TLS: %s)', (secure) => {
  it("carries the first call, and nothing before that call's row is open (promise 7)", async () => {
    const { call, host, provider, dial, connected } = await setUp({ secure, connectsAhead: true });
    const [socket] = await connected;
    host.openCall.mockResolvedValueOnce({ outcome: 'refused', reason: 'No budget.' });
    expect([(await call()).status, provider.received]).toEqual([403, []]);

    expect(await (await call()).text()).toContain('[DONE]');
    expect(provider.received[0]!.socket).toBe(socket);
    expect(dial).toHaveBeenCalledOnce();
  });

  it('is replaced if the provider hangs up', async () => {
    const { call, dial, connected } = await setUp({ secure, connectsAhead: true });
    const [socket] = await connected;
    const closed = once(await dial.mock.results[0]!.value, 'close');
    socket.end();
    await closed;

    expect(await (await call()).text()).toContain('[DONE]');
  });

  it('goes with the proxy', async () => {
    const { proxy, connected } = await setUp({ secure, connectsAhead: true });
    const [socket] = await connected;
    await Promise.all([once(socket, 'close'), proxy.close()]);
  });
});

it('lets go of an idle tunnel soon, so that a stopping gateway gets no more calls', async () => {
  const { call, provider } = await setUp();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  provider.server.keepAliveTimeout = 0;
  await (await call()).text();
  vi.advanceTimersByTime(10_000);
  await once(provider.received[0]!.socket, 'close');
});

it("reports the gateway's refusal, which is neither billed nor worth a retry", async () => {
  const { call, onRefusal, settled } = await setUp({ variables: { AMELIA_GATEWAY_PRIVATE_HOSTS: '' } });
  const response = await call();
  expect([response.status, response.headers.get('x-should-retry')]).toEqual([403, 'false']);
  expect(await errorOf(response)).toMatch(/model\.test:\d+ has a private address/);
  expect(onRefusal).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ kind: 'private_address' }));
  expect((await settled()).tokens.input_tokens).toBe(0);
});

it('takes a gateway that is away for an outage, which clients retry', async () => {
  const { call, gateway, onRefusal, settled } = await setUp();
  await gateway.close();
  const response = await call();
  expect([response.status, response.headers.get('x-should-retry')]).toEqual([502, null]);
  expect(await errorOf(response)).toContain('gateway did not answer');
  expect(onRefusal).not.toHaveBeenCalled();
  expect((await settled()).tokens.input_tokens).toBe(0);
});

it.each([false, true])(
  "keeps the key from a host with another's certificate (ahead: %s)",
  async (connectsAhead) => {
    const { call, provider, settled } = await setUp({ certifiedAs: 'other.test', connectsAhead });
    expect((await call()).status).toBe(502);
    expect(provider.received).toEqual([]);
    expect((await settled()).tokens.input_tokens).toBe(0);
  },
);

it('closes without waiting for a tunnel that never opens', async () => {
  const dial = vi.fn(() => new Promise<never>(() => {}));
  const { call, proxy } = await startRig({}, { dial, placeholderKey: 'given' });
  const response = call();
  await vi.waitUntil(() => dial.mock.lastCall, 30_000);
  await proxy.close();
  expect((await response).status).toBe(403);
  expect(proxy.placeholderKey).toBe('given');
});

it("gives Helm's way out of a refused key", async () => {
  const provider = await startHost((_request, response) => void response.writeHead(401).end(), {
    secure: false,
  });
  const name = `model.test:${provider.port}`;
  const { dial } = await startTestGateway([name]);
  const { call } = await startRig({ base_url: `http://${name}/v1` }, { dial });
  expect(await errorOf(await call())).toContain('helm upgrade, as models.keys.ACME_KEY');
});
