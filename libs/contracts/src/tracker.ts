import { z } from 'zod';
import { trackerKindSchema } from './tracker-kinds.ts';

/** Where a workflow's issue lives. */
export const issueLinkSchema = z.object({
  tracker: trackerKindSchema,
  id: z.string().describe("Survives a rename or a move. On GitHub, the repository's id, # and the number"),
  key: z.string().describe('As people write it: 123, or PROJ-123'),
  url: z.string(),
});
export type IssueLink = z.infer<typeof issueLinkSchema>;

export const pullRequestSchema = z.object({
  repository_id: z.int(),
  number: z.int(),
  url: z.string(),
  branch: z.string(),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

/** One thing that a reviewer or a check has said of a pull request. */
export const feedbackPointSchema = z.object({
  id: z.string().describe('The kind, a colon, and what GitHub knows it by'),
  kind: z.enum(['review', 'review_comment', 'comment', 'check']),
  author: z.string().describe("A person's login, or a check's name"),
  text: z.string(),
  path: z.string().nullable(),
  line: z.int().nullable(),
  context: z.string().nullable().describe("The diff that it is about, and its thread's earlier comments"),
  url: z.string().nullable(),
});
export type FeedbackPoint = z.infer<typeof feedbackPointSchema>;
