import { onOneDatabase, short } from '../support/benchmark.ts';
import { laterJobs } from './job-starts.ts';

await onOneDatabase('Later jobs', (database) =>
  laterJobs(database, short ? { seconds: 1, files: 300 } : { seconds: 30, files: 5_000 }),
);
