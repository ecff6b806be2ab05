import { createInterface } from 'node:readline';

/** The next line of input, or null at its end. */
export async function ask(question: string): Promise<string | null> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin });
  try {
    for await (const line of lines) return line.trim();
    process.stderr.write('\n');
    return null;
  } finally {
    lines.close();
  }
}

/** For a question whose default is no. */
export function isYes(reply: string | null): boolean {
  return /^y(es)?$/i.test(reply ?? '');
}
