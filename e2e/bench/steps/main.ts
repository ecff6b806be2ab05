import { Installation } from '../../support/installation.ts';
import { onEachDatabase, short } from '../support/benchmark.ts';
import { promptSizes } from './prompt-sizes.ts';
import { stepCost } from './step-cost.ts';
import { stepGap } from './step-gap.ts';
import { storedBytes } from './stored-bytes.ts';

// Amelia saves the files while the model thinks. Only a model that answers at once makes it wait for that.
const MODEL_DELAYS_MS = short ? [0] : [0, 50];

const { lateStep, storedSteps, costedSteps } = short
  ? { lateStep: 50, storedSteps: 200, costedSteps: 20 }
  : { lateStep: 500, storedSteps: 500, costedSteps: 400 };

await onEachDatabase('Steps', async (layout) => {
  await using amelia = await Installation.start({ layout });
  const figures = await promptSizes(amelia);
  for (const delayMs of MODEL_DELAYS_MS) figures.push(...(await stepGap(amelia, { lateStep, delayMs })));
  figures.push(...(await storedBytes(amelia, storedSteps)));
  if (amelia.servers && process.platform === 'linux') figures.push(...(await stepCost(amelia, costedSteps)));
  return figures;
});
