import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { listenAddressSchema, LOOPBACK } from './listen-address.ts';

it('listens beyond loopback only where an address says so, and on no port that cannot exist', async () => {
  const property = fc.property(fc.ipV4(), fc.nat(99_999), (host, port) => {
    const read = (text) => listenAddressSchema.safeParse(text).data;
    const at = (expected) => (port > 65_535 ? undefined : { host: expected, port });

    expect(read(`${port}`)).toEqual(at(LOOPBACK));
    expect(read(`LocalHost:${port}`)).toEqual(at(LOOPBACK));
    expect(read(`${host}:${port}`)).toEqual(at(host));
    expect(read(`[::1]:${port}`)).toEqual(at('[::1]'));
    expect(read(host)).toBeUndefined();
  });
  await fc.assert(property, { seed: 3 });
});
