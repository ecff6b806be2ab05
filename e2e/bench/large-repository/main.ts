import { Installation } from '../../support/installation.ts';
import { onOneDatabase, short } from '../support/benchmark.ts';
import { largeRepository } from './large-repository.ts';

const size = short ? { files: 1_000, steps: 3, delayMs: 100 } : { files: 50_000, steps: 15, delayMs: 1_000 };

await onOneDatabase('A large repository', async (layout) => {
  await using amelia = await Installation.start({ layout });
  return await largeRepository(amelia, size);
});
