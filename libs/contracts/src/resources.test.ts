import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { namedProfileSchema, PROFILE_DEFAULTS, profileChangesSchema, profileSchema } from './profile.ts';
import { limitOf } from './resources.ts';

it.each([
  [{ limits: { memory: '4' } }, /memory=4 is under 1Mi/],
  [{ requests: { memory: '512m' } }, /memory=512m is under 1Mi/],
  [{ limits: { mem: '4Gi' } }, /use cpu, memory/],
  [{ requests: { cpu: '0' } }, /no limit/],
  [{ requests: { memory: '1Gi' }, limits: { memory: '1G' } }, /above its limit of 1G/],
  [{ requests: { cpu: '1.5' }, limits: { cpu: '900m' } }, /above its limit of 900m/],
])('%j is refused as input, and opens if it is stored', (resources, problem) => {
  const stored = { ...PROFILE_DEFAULTS, resources };

  expect(profileChangesSchema.safeParse({ resources }).error?.issues[0].message).toMatch(problem);
  expect(profileSchema.parse(stored).resources).toEqual(resources);
  expect(namedProfileSchema.parse({ ...stored, name: 'old', active: true }).resources).toEqual(resources);
});

it.each([
  null,
  { requests: { cpu: '700m', memory: '1024Mi' }, limits: { cpu: '0.7', memory: '1Gi' } },
  { requests: { cpu: '0', memory: '8Gi' }, limits: { cpu: '1', 'nvidia.com/gpu': '1' } },
])('%j is accepted', (resources) => {
  expect(profileChangesSchema.parse({ resources })).toEqual({ resources });
});

it('reads an amount the same in every unit', async () => {
  const amount = (quantity) => limitOf({ limits: { cpu: quantity } }, 'cpu');
  const property = fc.property(fc.integer({ min: 1, max: 99_999 }), (count) => {
    expect(amount(`${count}m`)).toBe(amount(String(count / 1000)));
    for (const [power, unit] of ['k', 'M', 'G'].entries()) {
      expect(amount(`${count}${unit}`)).toBe(count * 1000 ** (power + 1));
      expect(amount(`${count}${unit.toUpperCase()}i`)).toBe(count * 1024 ** (power + 1));
    }
  });
  await fc.assert(property, { seed: 3 });
});
