import type { Review } from '@amelia/contracts';

/** Git keeps one side of such a file, and nothing in it shows that the other's change is missing. */
export const UNMARKED_CONFLICTS =
  "A listed file that is binary or a link has no markers and is HEAD's, so make your change to it again. " +
  'Any other that has none was deleted or moved on one side.';

export function conflictComments(paths: readonly string[]): Review['comments'] {
  return paths.map((path) => ({ path, message: 'This file was changed on both sides.' }));
}
