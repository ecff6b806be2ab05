import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parsePairs, parseToleration, showPairs, showToleration } from './pod-flags.ts';

const key = fc.stringMatching(/^([a-z.]+\/)?[a-z][\w.-]*$/);
const value = fc.stringMatching(/^[\w.-]*$/);

it('reads back the labels that it shows', async () => {
  const property = fc.property(fc.dictionary(key, value, { minKeys: 1 }), (pairs) => {
    expect(parsePairs(showPairs(pairs))).toEqual(pairs);
  });
  await fc.assert(property, { seed: 8 });
});

it('reads back the toleration that it shows', async () => {
  const effect = fc.constantFrom('NoSchedule', 'NoExecute');
  const property = fc.property(fc.record({ key, value, effect }, { requiredKeys: ['key'] }), (taint) => {
    const toleration = { ...taint, operator: taint.value === undefined ? 'Exists' : 'Equal' };
    expect(parseToleration(showToleration(toleration))).toEqual([toleration]);
  });
  await fc.assert(property, { seed: 8 });
});
