import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { firstString, messagesIn, query } from './wire.ts';

it('finds each query again in a batch of them', async () => {
  const sql = fc.string({ unit: 'binary' }).filter((text) => !text.includes('\0'));
  const property = fc.property(fc.array(sql), (queries) => {
    const batch = Buffer.concat(queries.map(query));
    expect([...messagesIn(batch)].map(firstString)).toEqual(queries);
  });
  await fc.assert(property, { seed: 1 });
});
