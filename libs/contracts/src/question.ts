import { z } from 'zod';
import { LIMITS } from './limits.ts';
import { roleSchema } from './role.ts';

export const questionTextSchema = z.string().trim().min(1).max(LIMITS.questionChars);

/** What an agent asked with `ask_human`. */
export const questionSchema = z.object({
  number: z.int().describe("Its place among this workflow's questions, from 1"),
  role: roleSchema,
  task: z.int().optional().describe('The task that it is about, where tasks run side by side'),
  text: z.string(),
  asked_at: z.iso.datetime(),
  answer: z.object({ text: z.string(), by: z.string(), at: z.iso.datetime() }).nullable(),
});
export type Question = z.infer<typeof questionSchema>;
