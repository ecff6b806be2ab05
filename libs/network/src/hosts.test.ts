import { hostPatternSchema } from '@amelia/contracts';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatEndpoint, hostPatternOf, isListed, parseEndpoint, patternFor } from './hosts.ts';
import { isPrivateAddress } from './private-addresses.ts';

it.each([
  ['example.com', 'example.com:443', true],
  ['example.com', 'example.com:80', true],
  ['example.com', 'example.com:22', false],
  ['example.com', 'www.example.com:443', false],
  ['Example.COM.', 'EXAMPLE.com:443', true],
  ['example.com', 'example.com.:443', true],
  ['example.com:8443', 'example.com:8443', true],
  ['example.com:8443', 'example.com:443', false],
  ['*.example.com', 'a.b.example.com:443', true],
  ['*.example.com', 'example.com:443', false],
  ['*.example.com', 'badexample.com:443', false],
  ['my_host', 'my_host:80', true],
  ['192.0.2.1', '0xc0.0.2.1:80', true],
  ['192.0.2.1', '3221225985:80', true],
  ['0300.0.513', '192.0.2.1:80', true],
  ['2001:db8::1', '[2001:DB8:0:0::1]:443', true],
  ['[2001:db8::1]:81', '[2001:db8::1]:81', true],
  ['*', 'example.com:443', false],
])('judges whether %s covers %s: %s', (pattern, target, covered) => {
  expect(isListed([pattern], parseEndpoint(target)!)).toBe(covered);
});

it.each([
  '',
  '*',
  '*.*',
  'a*.com',
  'a..com',
  'a.com:0',
  'a.com:65536',
  'https://a.com',
  'a.com/b',
  'me@a.com',
  '*.2.1',
  '1.2.3.4.5',
  ':::',
])('refuses "%s" as a pattern, and shows what one looks like', (text) => {
  expect(hostPatternSchema.safeParse(text).error?.issues[0]?.message).toContain('*.example.com');
});

it('gives the pattern that covers an address, without its credentials', () => {
  expect(hostPatternOf('https://me:secret@Example.com./v1')).toBe('example.com');
  expect(hostPatternOf('http://example.com:8080/v1')).toBe('example.com:8080');
  expect(hostPatternOf('https://[2001:db8::1]:8443')).toBe('[2001:db8::1]:8443');
});

it('takes for private every address that is not on the public internet, however it is wrapped', () => {
  const addresses = `0.0.0.0 10.1.2.3 100.64.0.1 100.127.255.255 127.0.0.1 169.254.0.1 172.16.0.1 172.31.255.255
    192.168.0.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 fc00::1 fd00::2 fe80::1 fe80::1%eth0 fec0::1 ff02::1
    ::ffff:10.0.0.1 ::ffff:7f00:1 ::10.0.0.1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::1
    2002:c0a8:101:: 2001::1 nonsense`;
  expect(addresses.split(/\s+/).filter((address) => !isPrivateAddress(address))).toEqual([]);
});

it('takes for public the neighbours of private ranges, and the ranges for documentation', () => {
  const addresses = `9.255.255.255 100.128.0.0 172.32.0.0 192.0.2.1 198.51.100.1 203.0.113.1 2001:db8::1
    ::ffff:192.0.2.1 64:ff9b::c000:201 2002:c000:201::1`;
  expect(addresses.split(/\s+/).filter(isPrivateAddress)).toEqual([]);
});

it('reads any host as a URL does, in one spelling that a pattern can name', async () => {
  const host = fc.oneof(
    fc.mixedCase(fc.domain()),
    fc.ipV4Extended(),
    fc.ipV6().map((address) => `[${address}]`),
  );
  const property = fc.property(host, fc.integer({ min: 1, max: 65_535 }), (spelled, port) => {
    const url = URL.parse(`http://${spelled}`);
    const endpoint = parseEndpoint(`${spelled}:${port}`);

    expect(endpoint).toEqual(url && { host: url.hostname.replace(/^\[|\]$/g, ''), port });
    if (!endpoint) return;
    expect(parseEndpoint(formatEndpoint(endpoint))).toEqual(endpoint);
    expect(isListed([patternFor(endpoint)], endpoint)).toBe(true);
  });
  await fc.assert(property, { seed: 6, numRuns: 500 });
});

it('lets no text pass for a listed host that a URL would take elsewhere', async () => {
  const pieces = [
    'example.com',
    'other.test',
    '.',
    '@',
    '/',
    '\\',
    '#',
    '?',
    ':',
    ':443',
    '%2e',
    '*',
    ' ',
    '\n',
  ];
  const around = fc.array(fc.constantFrom(...pieces), { maxLength: 3 }).map((some) => some.join(''));
  const property = fc.property(around, around, (before, after) => {
    const text = `${before}.example.com${after}`;
    const endpoint = parseEndpoint(text, 443);
    if (endpoint && isListed(['*.example.com'], endpoint))
      expect(new URL(`https://${text}`).hostname).toMatch(/\.example\.com\.?$/);
  });
  await fc.assert(property, { seed: 6, numRuns: 2_000 });
});
