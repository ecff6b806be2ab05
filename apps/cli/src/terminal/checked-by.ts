import { InvalidArgumentError } from 'commander';
import type { z } from 'zod';

/** An argument's parser, which makes a value that the server would refuse a matter of wrong usage. */
export function checkedBy<T>(schema: z.ZodType<T>): (text: string) => T {
  return (text) => {
    const parsed = schema.safeParse(text);
    if (parsed.success) return parsed.data;
    const message = parsed.error.issues[0]?.message ?? '';
    // Our messages say what to do, in lower case. Zod's own are sentences.
    throw new InvalidArgumentError(/^[A-Z]/.test(message) ? `${message}.` : `Please ${message}.`);
  };
}
