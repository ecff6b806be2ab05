import { Installation } from '../../support/installation.ts';
import { DEFAULT_LEASE, onEachDatabase, short } from '../support/benchmark.ts';
import { firstToken } from './first-token.ts';

await onEachDatabase('The first token', async (layout) => {
  await using amelia = await Installation.start({ layout, env: DEFAULT_LEASE });
  return await firstToken(amelia, short ? 30 : 600);
});
