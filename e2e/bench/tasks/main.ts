import { Installation } from '../../support/installation.ts';
import { onOneDatabase, short } from '../support/benchmark.ts';
import { independentTasks } from './independent-tasks.ts';

const FULL = { tasks: 4, stepMs: 1_000 };
const SHORT = { tasks: 2, stepMs: 0 };

await onOneDatabase('Independent tasks', async (layout) => {
  await using amelia = await Installation.start({ layout });
  return [await independentTasks(amelia, short ? SHORT : FULL)];
});
