import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { credentialListSchema } from './credentials.ts';

const text = fc.string({ unit: 'grapheme', minLength: 1 });

it('reads any user and password that are percent-encoded', async () => {
  const property = fc.property(fc.array(fc.tuple(text, text), { minLength: 1 }), (pairs) => {
    const lines = pairs.map((pair) => `https://${pair.map(encodeURIComponent).join(':')}@example.com/a`);

    expect(credentialListSchema.parse(lines.join('\r\n'))).toEqual(
      pairs.map((pair) => ({
        url: 'https://example.com/a',
        authorization: `Basic ${Buffer.from(pair.join(':')).toString('base64')}`,
      })),
    );
  });
  await fc.assert(property, { seed: 3 });
});

it('makes of any text either a header that is safe to send, or an error that does not repeat it', async () => {
  const pieces = fc.array(fc.constantFrom('https://', 'me', ':', '@', 'example.com', '%0A', '%', '/', ' '));
  const property = fc.property(pieces, pieces, fc.constantFrom('', 'https://:'), (before, after, start) => {
    const entry = `${start}${before.join('')}hunter2${after.join('')}@example.com`;

    const { data = [], error } = credentialListSchema.safeParse(entry);

    expect(error?.message ?? '').not.toContain('hunter2');
    for (const { authorization } of data) expect(authorization).toMatch(/^(Basic|Bearer) [!-~]+$/);
  });
  await fc.assert(property, { seed: 3, numRuns: 500 });
});
