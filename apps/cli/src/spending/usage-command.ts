import {
  daySchema,
  timeZoneSchema,
  USAGE_DIMENSIONS,
  type UsageDimension,
  usageReportSchema,
} from '@amelia/contracts';
import { type Command, Option } from 'commander';
import { ApiClient } from '../client/api-client.ts';
import { contextOf } from '../context.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, printResult } from '../terminal/output.ts';
import { type Grouping, usageView } from './usage-view.ts';

const GROUPINGS: ('day' | UsageDimension)[] = ['day', ...USAGE_DIMENSIONS];

interface UsageOptions extends JsonOption {
  from?: string;
  to?: string;
  timeZone?: string;
  by?: Grouping[];
  csv?: boolean;
}

export function addUsageCommand(program: Command): void {
  program
    .command('usage')
    .description('show what was spent: in all, and by day, model, role, repository and person')
    .option(
      '--from <day>',
      'the first day, such as 2026-03-01 (default: 30 days in all)',
      checkedBy(daySchema),
    )
    .option('--to <day>', 'the last day (default: today)', checkedBy(daySchema))
    .option('--time-zone <name>', "whose days are meant (default: this machine's)", checkedBy(timeZoneSchema))
    .addOption(new Option('--by <groups...>', 'show only these tables').choices(GROUPINGS))
    .addOption(new Option('--csv', 'print all of it for a spreadsheet').conflicts(['json', 'by']))
    .option(...JSON_OPTION)
    .action(show);
}

async function show(options: UsageOptions, command: Command): Promise<void> {
  const { from, to, timeZone = localTimeZone(), by = GROUPINGS } = options;
  const query = { ...(from && { from }), ...(to && { to }), time_zone: timeZone };
  const api = ApiClient.for(contextOf(command));
  if (options.csv) {
    const csv = await api.bytes('GET', `/usage/csv?${new URLSearchParams(query).toString()}`);
    process.stdout.write(csv);
    return;
  }
  const report = await api.get(usageReportSchema, '/usage', query);
  printResult(options, report, ...usageView(report, by));
}

/** A TZ that names no known zone leaves the machine without one. */
function localTimeZone(): string {
  return timeZoneSchema.catch('UTC').parse(Intl.DateTimeFormat().resolvedOptions().timeZone);
}
