import type { UsageDimension } from '@amelia/contracts';
import { roleName } from '../ui/format.ts';

export function labelOf(dimension: UsageDimension, name: string | null): string {
  if (name === null) return 'Not recorded';
  if (dimension === 'role') return roleName(name);
  return dimension === 'repository' ? withoutScheme(name) : name;
}

export function withoutScheme(repository: string): string {
  return repository.replace(/^https?:\/\//, '');
}
