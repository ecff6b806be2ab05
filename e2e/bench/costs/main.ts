import { onPostgres, short } from '../support/benchmark.ts';
import { usageReports } from './usage.ts';

await onPostgres('Costs', () => usageReports(short ? 3_000 : 100_000));
