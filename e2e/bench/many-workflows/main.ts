import { onPostgres, short } from '../support/benchmark.ts';
import { manyWorkflows } from './many-workflows.ts';

const [FEW, MANY] = short
  ? [
      { finished: 400, waiting: 50 },
      { finished: 1_400, waiting: 100 },
    ]
  : [
      { finished: 900, waiting: 100 },
      { finished: 100_000, waiting: 10_000 },
    ];

await onPostgres(`${MANY.finished} finished and ${MANY.waiting} waiting workflows`, () =>
  manyWorkflows(FEW, MANY),
);
