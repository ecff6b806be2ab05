import { Installation } from '../../support/installation.ts';
import { onEachDatabase, short } from '../support/benchmark.ts';
import { trajectoryExport } from './trajectory-export.ts';

await onEachDatabase('Exporting a trajectory', async (layout) => {
  await using amelia = await Installation.start({ layout });
  return await trajectoryExport(amelia, short ? 40 : 200);
});
