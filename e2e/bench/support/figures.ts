export interface Figure {
  name: string;
  value: number;
  unit: 'ms' | 'MB' | 'MiB' | 'bytes' | '%' | 'count';
  baseline?: { name: string; value: number };
  target?: Target;
}

export type Target =
  /** The value over its baseline. */
  | { kind: 'ratio'; atMost: number }
  /** The baseline over the value. */
  | { kind: 'speed-up'; atLeast: number }
  | { kind: 'size'; under: number }
  | { kind: 'floor'; atLeast: number }
  | { kind: 'none' };

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1] ?? NaN;
}

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** A figure that could not be measured misses its target. */
export function meets(figure: Figure, target: Target): boolean {
  const { value } = figure;
  switch (target.kind) {
    case 'ratio':
      return value > 0 && ratioOf(figure) <= target.atMost;
    case 'speed-up':
      return value > 0 && ratioOf(figure) >= target.atLeast;
    case 'size':
      return value > 0 && value < target.under;
    case 'floor':
      return value >= target.atLeast;
    case 'none':
      return value === 0;
  }
}

export function ratioOf({ value, baseline, target }: Figure): number {
  const ratio = value / (baseline?.value ?? NaN);
  return target?.kind === 'speed-up' ? 1 / ratio : ratio;
}
