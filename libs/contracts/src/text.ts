import { z } from 'zod';

/** Text that a person gives, and that a database can hold. */
export function textSchema(maxChars: number): z.ZodString {
  return z
    .string()
    .max(maxChars, `use at most ${maxChars} characters`)
    .refine((text) => !text.includes('\0'), 'leave out NUL characters');
}

/** Each run of white space and control characters becomes one space. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** Quoted, so that a shell takes it for one word and expands nothing in it. */
export function shellWord(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
