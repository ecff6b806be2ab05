import { hash } from 'node:crypto';
import { TRACKER_FACTS } from '@amelia/contracts';
import { type Receipt, Repositories, Workflows } from '@amelia/store';
import { type Comment, cut, type Tracker, Trackers } from '@amelia/trackers';
import { Injectable } from '@nestjs/common';
import { type Sending, workflowIdOf } from './sending.ts';
import { wordComment } from './wording/comment.ts';
import { wordStatus } from './wording/status.ts';

/** Writes in an issue's thread. A tracker takes no idempotency key, so a repeated try first looks for its mark. */
@Injectable()
export class Comments {
  constructor(
    private readonly workflows: Workflows,
    private readonly repositories: Repositories,
    private readonly trackers: Trackers,
  ) {}

  async send(post: Sending<'thread'>): Promise<Receipt> {
    const { issue, content } = post.message;
    const tracker = this.trackers.get(issue.tracker);
    const room = tracker.commentChars;
    if (content.kind === 'reply') return postOnce(tracker, post, [cut(content.markdown, room)]);

    const workflow = await this.workflows.get(workflowIdOf(post));
    if (content.kind === 'status') return showStatus(tracker, post, wordStatus(workflow, room));
    const hasApprovers =
      TRACKER_FACTS[issue.tracker].writersApprove ||
      (await this.repositories.rulesFor(workflow.repository)).approvers.length > 0;
    return postOnce(tracker, post, wordComment(content, workflow, room, hasApprovers ? null : issue.tracker));
  }
}

/** The receipt is the last part's, since only then has the thread shown it all. */
async function postOnce(tracker: Tracker, post: Sending<'thread'>, parts: string[]): Promise<Receipt> {
  const posted = await postedAlready(tracker, post);
  let last: Comment | undefined;
  for (const [index, markdown] of parts.entries()) {
    const mark = parts.length === 1 ? post.mark : `${post.mark}:${index + 1}`;
    await post.confirmLease();
    last = posted.get(mark) ?? (await tracker.post(post.message.issue, { mark, markdown }));
  }
  if (!last) throw new Error(`The post ${post.mark} has no text`);
  return { commentId: last.id, writtenAt: last.writtenAt };
}

async function showStatus(tracker: Tracker, post: Sending<'thread'>, markdown: string): Promise<Receipt> {
  const { mark, commentId, message } = post;
  const digest = hash('sha256', markdown);
  // After a failed try, the comment may show something other than what was last stored.
  if (commentId && post.tries === 1 && digest === post.commentDigest) return { commentId, digest };

  const edited = async (id: string): Promise<boolean> => {
    await post.confirmLease();
    return tracker.edit(message.issue, id, { mark, markdown });
  };
  if (commentId && (await edited(commentId))) return { commentId, digest };
  const found = (await postedAlready(tracker, post)).get(mark);
  if (found && (await edited(found.id))) return { commentId: found.id, digest };
  await post.confirmLease();
  return { commentId: (await tracker.post(message.issue, { mark, markdown })).id, digest };
}

async function postedAlready(
  tracker: Tracker,
  { fence, message }: Sending<'thread'>,
): Promise<Map<string | null, Comment>> {
  const comments = fence > 1 ? await tracker.comments(message.issue) : [];
  return new Map(comments.map((comment) => [comment.mark, comment]));
}
