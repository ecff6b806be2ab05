import { createHash } from 'node:crypto';
import type { ModelRequest } from '@amelia/scripted-model';

/** What the agent's latest tool call gave. */
export function lastOutputIn({ messages }: ModelRequest): string {
  return messages.findLast((message) => message.role === 'tool')?.content ?? '';
}

/** 1,000 characters that share nothing with any other step's, so that compression hides no growth. */
export function noiseAt(step: number): string {
  return createHash('shake256', { outputLength: 750 }).update(String(step)).digest('base64');
}

/** Each caller waits until `count` have called, which shows that they run at the same time. */
export function meetingOf(count: number): () => Promise<void> {
  const allThere = Promise.withResolvers<void>();
  let missing = count;
  return () => {
    if (--missing === 0) allThere.resolve();
    return allThere.promise;
  };
}
