import { Installation } from '../../support/installation.ts';
import { onEachDatabase, short } from '../support/benchmark.ts';
import { commandStarts } from './commands.ts';
import { serverStarts } from './server.ts';

// The suites share one cache of compiled code. Here the first start has none, as on a person's machine.
const env = { NODE_COMPILE_CACHE: undefined };

await onEachDatabase('Starting', async (layout) => {
  await using amelia = await Installation.create({ layout, env });
  const server = await serverStarts(amelia, short ? 1 : 7);
  const repository = amelia.repository();
  // A server that only said that it is ready would get no plan.
  await (await amelia.workflow(repository)).reaches('blocked');
  return [...server, ...(await commandStarts(amelia, repository.path, short ? 1 : 15))];
});
