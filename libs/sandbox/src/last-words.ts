import { stripVTControlCharacters } from 'node:util';

export const LAST_WORDS_CHARS = 1_000;

/** Ends a sentence about a process with the tail of what it printed, in one line. */
export function withLastWords(sentence: string, output: string): string {
  const tail = stripVTControlCharacters(output.slice(-LAST_WORDS_CHARS))
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .toWellFormed();
  return `${sentence}${tail ? `: ${tail}` : '.'}`;
}

export function describeExit(
  program: string,
  { status, signal, stderr }: { status: number | null; signal: string | null; stderr: string },
): string {
  const ending = signal ? `was killed by ${signal}` : `exited with status ${status}`;
  return withLastWords(`The ${program} ${ending}`, stderr);
}
