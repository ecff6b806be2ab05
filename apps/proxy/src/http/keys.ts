import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export function carriesKey({ headers }: IncomingMessage, key: string): boolean {
  return [
    headers.authorization?.replace(/^bearer +/i, ''),
    headers['x-api-key'],
    headers['x-goog-api-key'],
  ].some((offered) => matchesSecret(String(offered), key));
}

/** Takes as long wherever the two differ. */
export function matchesSecret(offered: string, secret: string): boolean {
  const [given, expected] = [Buffer.from(offered), Buffer.from(secret)];
  return given.length === expected.length && timingSafeEqual(given, expected);
}
