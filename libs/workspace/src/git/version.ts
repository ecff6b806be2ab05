import { Git } from './git.ts';

/** An older one ignores the variables that switch off hooks and the user's configuration. */
export const OLDEST_GIT = '2.32';

/** An older one merges only in a work tree. */
export const OLDEST_MERGING_GIT = '2.39';

export async function gitVersion(): Promise<string> {
  return /\d+(\.\d+)+/.exec(await new Git({ cwd: '/' }).text(['version']))?.[0] ?? '0';
}

export function isAtLeast(version: string, oldest: string): boolean {
  return version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
}
