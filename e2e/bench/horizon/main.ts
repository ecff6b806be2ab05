import { join } from 'node:path';
import { onOneDatabase, report, short } from '../support/benchmark.ts';
import { Installation } from '../../support/installation.ts';
import { horizon } from './horizon.ts';
import { headlessInstances } from './instances.ts';
import { WINDOW_TOKENS } from './long-run.ts';

const { instances, ...size } = short
  ? { firstStep: 25, earlyStep: 25, lastStep: 60, gapSteps: 10, resumes: 1, instances: 2 }
  : { firstStep: 50, earlyStep: 500, lastStep: 5_000, gapSteps: 50, resumes: 7, instances: 8 };

await using template = await Installation.create({ layout: 'embedded' });
await shareDatabaseOf(template);
await onOneDatabase(`A window of ${WINDOW_TOKENS} tokens`, async (layout) => {
  await using amelia = await Installation.start({ layout });
  return await horizon(amelia, size);
});
report('Headless', [await headlessInstances(instances, { short })]);

/** Every later installation starts from a copy, which has an active profile. */
async function shareDatabaseOf(amelia: Installation): Promise<void> {
  const settings = ['--driver', 'api', '--model', 'scripted/model', '--confine', 'off', '--activate'];
  const { status, stderr } = await amelia.cli(['config', 'profile', 'create', 'bench', ...settings]);
  if (status !== 0) throw new Error(stderr);
  process.env.AMELIA_E2E_DATABASE_TEMPLATE = join(amelia.dataDirectory, 'database');
}
