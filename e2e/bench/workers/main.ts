import { onPostgres, short } from '../support/benchmark.ts';
import { workerFigures } from './workers.ts';

await onPostgres('Workers', () =>
  workerFigures(short ? { slots: 1, backlog: 4 } : { slots: 5, backlog: 40 }),
);
