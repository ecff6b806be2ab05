import { inColumns } from '../../support/columns.ts';
import { type Figure, meets, ratioOf, type Target } from './figures.ts';

const NUMBER_COLUMNS = [1, 2, 4];

export function table(title: string, figures: Figure[]): string {
  const heading = [title, 'Measured', 'Baseline', '', 'Ratio', 'Target', ''];
  return inColumns([heading, ...figures.map(cellsOf)], NUMBER_COLUMNS);
}

function cellsOf(figure: Figure): string[] {
  const { name, value, unit, baseline, target } = figure;
  const comparison = baseline
    ? [amount(baseline.value, unit), baseline.name, `${ratioOf(figure).toFixed(2)}×`]
    : ['', '', ''];
  const verdict = target ? [inWords(target, unit), meets(figure, target) ? 'met' : 'MISSED'] : [];
  return [`  ${name}`, amount(value, unit), ...comparison, ...verdict];
}

function inWords(target: Target, unit: Figure['unit']): string {
  switch (target.kind) {
    case 'ratio':
      return `≤ ${target.atMost}×`;
    case 'speed-up':
      return `≥ ${target.atLeast}× faster`;
    case 'size':
      return `< ${amount(target.under, unit)}`;
    case 'floor':
      return `≥ ${amount(target.atLeast, unit)}`;
    case 'none':
      return 'none';
  }
}

function amount(value: number, unit: Figure['unit']): string {
  if (unit === 'count') return value.toFixed(0);
  return `${value.toFixed(unit === 'ms' && value < 100 ? 1 : 0)} ${unit}`;
}
