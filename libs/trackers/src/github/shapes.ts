import { z } from 'zod';

// The parts of GitHub's objects that Amelia reads, which are the same in answers and in webhooks.

/** PostgreSQL keeps no NUL in text. */
export const textSchema = z
  .string()
  .nullish()
  .transform((text) => text?.replaceAll('\0', '').replaceAll('\r\n', '\n') ?? '');

export const timeSchema = z.iso.datetime({ offset: true }).transform((text) => new Date(text));

export const userSchema = z.object({ login: z.string(), type: z.string() });
export type User = z.infer<typeof userSchema>;

/** Null once the account is deleted. */
const authorSchema = userSchema.nullable().transform((user) => user ?? { login: 'ghost', type: 'User' });

export const repositorySchema = z.object({ id: z.int(), full_name: z.string(), html_url: z.string() });
export type Repository = z.infer<typeof repositorySchema>;

export const labelSchema = z.object({ name: z.string() });

export const issueSchema = z.object({
  number: z.int(),
  title: textSchema,
  body: textSchema,
  state: z.string(),
  html_url: z.string(),
  labels: z.array(labelSchema).default([]),
  updated_at: timeSchema,
  /** Every pull request is also an issue. */
  pull_request: z.object({}).nullish(),
});
export type Issue = z.infer<typeof issueSchema>;

export const commentSchema = z.object({
  id: z.int(),
  user: authorSchema,
  body: textSchema,
  html_url: z.string(),
  created_at: timeSchema,
  updated_at: timeSchema,
});
export type GitHubComment = z.infer<typeof commentSchema>;

export const reviewCommentSchema = commentSchema.extend({
  pull_request_review_id: z.int().nullable(),
  in_reply_to_id: z.int().nullish(),
  path: z.string(),
  line: z.int().nullish(),
  original_line: z.int().nullish(),
  diff_hunk: textSchema,
});
export type ReviewComment = z.infer<typeof reviewCommentSchema>;

export const reviewSchema = z.object({
  id: z.int(),
  user: authorSchema,
  body: textSchema,
  state: z.string(),
  html_url: z.string(),
  submitted_at: timeSchema.nullish(),
});

export const pullSchema = z.object({
  number: z.int(),
  node_id: z.string(),
  user: authorSchema,
  state: z.enum(['open', 'closed']),
  body: textSchema,
  html_url: z.string(),
  created_at: timeSchema,
  merged_at: timeSchema.nullable(),
  updated_at: timeSchema,
  head: z.object({ ref: z.string(), sha: z.string() }),
});
export type Pull = z.infer<typeof pullSchema>;

export function hasFailed({ conclusion }: { conclusion: string | null }): boolean {
  return conclusion === 'failure' || conclusion === 'timed_out';
}
