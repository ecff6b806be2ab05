import { Installation } from '../../support/installation.ts';
import { DEFAULT_LEASE, onEachDatabase, short } from '../support/benchmark.ts';
import { startUp } from './start-up.ts';

await onEachDatabase('Starting', async (layout) => {
  await using amelia = await Installation.create({ layout, env: DEFAULT_LEASE });
  return await startUp(amelia, short ? 1 : 3);
});
