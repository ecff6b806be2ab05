import type { PlanTask } from '@amelia/contracts';

const NONE = 'none';
const FIELD = /^(none|[\d\s,]*)$/i;

export function dependenciesField(numbers: PlanTask['depends_on']): string {
  return numbers?.length === 0 ? NONE : (numbers?.join(', ') ?? '');
}

export function dependenciesIn(field: string): number[] | undefined {
  return field.trim().toLowerCase() === NONE ? [] : field.match(/\d+/g)?.map(Number);
}

export function dependenciesProblem(field: string): string | undefined {
  return FIELD.test(field.trim()) ? undefined : `Give task numbers, as in "1, 2", or "${NONE}".`;
}

/**
 * The field once tasks have moved. `order` has their former numbers. A task that needed one which is gone
 * waits for all before it, since it may need whatever that one did.
 */
export function renumbered(field: string, order: readonly number[]): string {
  if (dependenciesProblem(field)) return field;
  const numbers = dependenciesIn(field)?.map((number) => order.indexOf(number) + 1);
  return numbers?.includes(0) ? '' : dependenciesField(numbers);
}
