import { parseArgs } from 'node:util';
import { serversAvailable } from '../../support/servers.ts';
import { type Figure, meets } from './figures.ts';
import { table } from './table.ts';

const DATABASES = { embedded: 'embedded', postgres: 'on PostgreSQL and Valkey' };
export type Database = keyof typeof DATABASES;

const { values: flags } = parseArgs({
  options: { short: { type: 'boolean', default: false }, 'both-databases': { type: 'boolean' } },
});

/** A short run is for shared machines, where a time says little. */
export const { short } = flags;

type Measure = (database: Database) => Promise<Figure[]>;

/** Prints the figures, and fails the run if one misses its target. */
export function report(title: string, figures: Figure[]): void {
  console.log(`\n${table(title, figures)}`);
  const judged = figures.filter(({ unit }) => !(short && unit === 'ms'));
  if (judged.some((figure) => figure.target && !meets(figure, figure.target))) process.exitCode = 1;
}

/** A short run takes only PostgreSQL, if that is installed. */
export function onEachDatabase(title: string, measure: Measure): Promise<void> {
  return onDatabases(title, measure, !short);
}

/** For what takes minutes, and has one figure in the manual: PostgreSQL, if that is installed. */
export function onOneDatabase(title: string, measure: Measure): Promise<void> {
  return onDatabases(title, measure, false);
}

async function onDatabases(title: string, measure: Measure, both: boolean): Promise<void> {
  if (both || flags['both-databases'] || !serversAvailable())
    report(`${title}, ${DATABASES.embedded}`, await measure('embedded'));
  await onPostgres(title, () => measure('postgres'));
}

export async function onPostgres(title: string, measure: () => Promise<Figure[]>): Promise<void> {
  if (serversAvailable()) return report(`${title}, ${DATABASES.postgres}`, await measure());
  console.log(`\n${title}: not measured ${DATABASES.postgres}. Run \`npm run install:servers\`.`);
  if (process.env.CI) process.exitCode = 1;
}
