import { Installation } from '../../support/installation.ts';
import { onEachDatabase, short } from '../support/benchmark.ts';
import { firstToken } from './first-token.ts';

await onEachDatabase('The first token', async (layout) => {
  await using amelia = await Installation.start({ layout });
  return await firstToken(amelia, short ? 30 : 600);
});
