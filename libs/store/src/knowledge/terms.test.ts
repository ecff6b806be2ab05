import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { termsOfPassage, termsOfQuery } from './terms.ts';

it('finds a passage by any identifier in it, whatever stands around that', async () => {
  const name = fc.stringMatching(/^[a-z]{1,6}(_[a-z]{1,6}|[A-Z][a-z]{1,6})$/);
  const names = fc.array(name, { minLength: 1, maxLength: 4 });
  const around = fc.constantFrom(
    ['', ''],
    ['call `', '()`.'],
    ['<', '>'],
    ['設定', 'を'],
    ['owner.', '::more'],
  );
  const property = fc.property(
    names,
    fc.constantFrom('.', '/', '::'),
    around,
    (parts, joint, [before, after]) => {
      const identifier = parts.join(joint);
      const asked = termsOfQuery(identifier).identifiers;

      expect(asked).toHaveLength(1);
      expect(termsOfPassage(before + identifier + after).identifiers).toContain(asked[0]);
    },
  );
  await fc.assert(property, { seed: 7 });
});
