import type { z } from 'zod';
import { capitalised } from '../ui/format.ts';

/** A form holds a list as text, so that it can be pasted, and is left alone while it is typed. */
export function listOf(text: string | null | undefined, separator: RegExp = /\n/): string[] {
  return (text ?? '')
    .split(separator)
    .map((entry) => entry.trim())
    .filter(Boolean);
}

export function withoutEmpty(fields: object | undefined): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields ?? {}).filter(([, value]) => value != null && value !== ''),
  );
}

/** Only these are sent, so a save keeps what the form does not show, and what others have changed meanwhile. */
export function changedFields(before: object, after: object): Record<string, unknown> {
  const old = new Map(Object.entries(before));
  return Object.fromEntries(
    Object.entries(after).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(old.get(name))),
  );
}

/** The dotted path of the input that an issue is about, and what to say there. */
export function placeIssue(draft: unknown, { path, message }: z.core.$ZodIssue): [string, string] {
  let depth = 0;
  for (let value = draft; depth < path.length && value instanceof Object; depth++)
    value = Reflect.get(value, path[depth] ?? '');
  const within = path[depth];
  const entry = typeof within === 'number' ? `Entry ${within + 1}` : within?.toString();
  const sentence = entry ? `${entry}: ${message}` : capitalised(message);
  return [path.slice(0, depth).join('.'), sentence];
}
