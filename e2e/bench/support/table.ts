import { type Figure, meets, ratioOf, type Target } from './figures.ts';

export function table(title: string, figures: Figure[]): string {
  const heading = [title, 'Measured', 'Baseline', '', 'Ratio', 'Target', ''];
  const alignsRight = [false, true, true, false, true, false, false];
  const rows = [heading, ...figures.map(cellsOf)];
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const padded = (cell: string, column: number): string =>
    alignsRight[column] ? cell.padStart(widthOf(column)) : cell.padEnd(widthOf(column));
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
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
