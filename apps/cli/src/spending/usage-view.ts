import { dollars, type UsageDimension, type UsageReport, type UsageSum, withCommas } from '@amelia/contracts';
import { styled, table } from '../terminal/output.ts';

export type Grouping = 'day' | UsageDimension;

export function usageView(report: UsageReport, groupings: Grouping[]): string[] {
  const { from, to, time_zone, totals } = report;
  const period = `from ${from} to ${to} (${time_zone})`;
  if (totals.calls === 0) return [`No model was called ${period}.`];
  return [
    styled('bold', `${costOf(totals)} for ${calls(totals.calls)} ${period}`),
    ...caveats(totals),
    ...groupings.flatMap((grouping) => [
      '',
      ...table([
        [grouping.toUpperCase(), 'COST', 'CALLS', 'TOKENS IN', 'CACHED', 'TOKENS OUT'],
        ...rows(report, grouping),
      ]),
    ]),
  ];
}

function rows(report: UsageReport, grouping: Grouping): string[][] {
  if (grouping !== 'day')
    return report[`by_${grouping}`].map((share) => row(share.name ?? '(not recorded)', share));
  return report.days.filter((day) => day.calls > 0).map((day) => row(day.date, day));
}

function row(name: string, sum: UsageSum): string[] {
  const sent = sum.input_tokens + sum.cache_read_tokens + sum.cache_creation_tokens;
  const cached = sum.cached_share?.toLocaleString('en', { style: 'percent' }) ?? '';
  return [name, costOf(sum), withCommas(sum.calls), withCommas(sent), cached, withCommas(sum.output_tokens)];
}

function costOf({
  known_cost_usd,
  calls,
  estimated_calls,
  unpriced_calls,
  subscription_calls,
}: UsageSum): string {
  const known = `${estimated_calls > 0 ? '~' : ''}${dollars(known_cost_usd)}`;
  return [
    ...(calls > unpriced_calls + subscription_calls ? [known] : []),
    ...(unpriced_calls > 0 ? ['unknown'] : []),
    ...(subscription_calls > 0 ? ['subscription'] : []),
  ].join(' + ');
}

function caveats({ estimated_calls, unpriced_calls, subscription_calls }: UsageSum): string[] {
  const notes: [number, string][] = [
    [estimated_calls, 'Estimated (~), being under way or cut short'],
    [unpriced_calls, 'Of unknown price, which `amelia price set` gives for later calls'],
    [subscription_calls, "Paid for by a person's subscription"],
  ];
  return notes.filter(([many]) => many > 0).map(([many, note]) => `${note}: ${calls(many)}.`);
}

function calls(many: number): string {
  return `${withCommas(many)} model ${many === 1 ? 'call' : 'calls'}`;
}
