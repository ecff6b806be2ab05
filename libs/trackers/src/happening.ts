import type { IssueLink } from '@amelia/contracts';
import type { Comment, IssueHome, Participant } from './tracker.ts';

export interface OnIssue {
  readonly issue: IssueLink;
  readonly home: IssueHome;
  readonly sender: Participant;
  /** By the tracker's clock. */
  readonly at: Date;
}

/** What a webhook tells, in the same words for every tracker. */
export type Happening =
  /** The labels that were added, also by opening the issue with them. */
  | (OnIssue & { type: 'labelled'; labels: readonly string[] })
  | (OnIssue & { type: 'assigned'; assignee: Participant })
  | (OnIssue & { type: 'commented'; comment: Comment })
  /** Its title or description. */
  | (OnIssue & { type: 'edited' })
  | (OnIssue & { type: 'closed' })
  /** A review, a comment, a failed check, or its merging or closing. The pull request itself says which. */
  | { type: 'pull_request_changed'; repositoryId: number; number: number }
  | { type: 'repository_renamed'; repositoryId: number; url: string }
  | { type: 'ignored'; why: string };
