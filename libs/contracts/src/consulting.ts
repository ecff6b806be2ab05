import { z } from 'zod';
import { LIMITS } from './limits.ts';
import { textSchema } from './text.ts';

export const oracleQuestionSchema = z.object({
  question: textSchema(LIMITS.requestChars).trim().min(1, 'say what you want to know'),
  files: z
    .array(textSchema(LIMITS.pathChars).trim().min(1, 'give a path or a pattern, such as src/**/*.ts'))
    .max(LIMITS.filePatterns, `give at most ${LIMITS.filePatterns}; one pattern can match many files`)
    .default([])
    .describe("Files to read first: paths, folders or globs, from the repository's root"),
});

/** What came of a consultation, for the agent's call that asked for it. */
export const adviceSchema = z.object({ call_id: z.string(), text: z.string(), is_error: z.boolean() });
export type Advice = z.infer<typeof adviceSchema>;

export const topicSchema = textSchema(LIMITS.requestChars)
  .trim()
  .min(1, 'say what you want to think through');

export const designSchema = z.object({
  title: textSchema(LIMITS.titleChars).trim().min(1).describe("One line, as an issue's title would be"),
  document: textSchema(LIMITS.answerChars).trim().min(1).describe('Markdown, without the title'),
});
export type Design = z.infer<typeof designSchema>;

export function designMarkdown({ title, document }: Design): string {
  return `# ${title}\n\n${document}\n`;
}
