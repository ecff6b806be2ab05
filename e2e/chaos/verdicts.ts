import { isDeepStrictEqual } from 'node:util';

export interface Verdict {
  claim: string;
  /** Null if the claim held, and otherwise what was seen instead. */
  problem: string | null;
}

export function verdictsOn<T>(
  checks: Record<string, (trial: T, undisturbed: T) => string | null>,
  trial: T,
  undisturbed: T,
): Verdict[] {
  return Object.entries(checks).map(([claim, check]) => ({ claim, problem: check(trial, undisturbed) }));
}

export function differs(seen: unknown, expected: unknown): string | null {
  return isDeepStrictEqual(seen, expected)
    ? null
    : `${JSON.stringify(seen)}, not ${JSON.stringify(expected)}`;
}

export function listed(offenders: string[]): string | null {
  return offenders.join('; ') || null;
}

/** Such as `2 completed, 1 failed`. */
export function tally(words: string[]): string {
  return [...Map.groupBy(words, (word) => word)].map(([word, all]) => `${all.length} ${word}`).join(', ');
}
