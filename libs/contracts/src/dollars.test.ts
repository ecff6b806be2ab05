import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { dollars, withCommas } from './usage.ts';

it.each([
  ['0', '$0.00'],
  ['0.5', '$0.50'],
  ['0.000012345', '$0.0000123'],
  ['0.9996', '$1.00'],
  ['1.005', '$1.01'],
  ['1234567.891', '$1,234,567.89'],
])('shows %s as %s', (amount, shown) => expect(dollars(amount)).toBe(shown));

it('rounds and groups as English does', async () => {
  const amounts = fc.tuple(fc.nat(), fc.nat(14)).map(([digits, places]) => Number(`${digits}e-${places}`));
  await fc.assert(
    fc.property(amounts, fc.maxSafeNat(), (amount, count) => {
      const digits = amount < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 };
      expect(dollars(amount).replace(/\.?0*$/, '')).toBe(`$${amount.toLocaleString('en', digits)}`);
      expect(withCommas(count)).toBe(count.toLocaleString('en'));
    }),
    { seed: 1, numRuns: 500 },
  );
});
