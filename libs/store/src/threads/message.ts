import {
  type FeedbackPoint,
  type IssueLink,
  type Plan,
  type ProtectedChange,
  type PullRequest,
  type Question,
  type RepositoryRules,
  TRACKER_KINDS,
  type Verdict,
  type WorkflowResult,
} from '@amelia/contracts';

export type CommentContent =
  /** Worded from the workflow as it is when it is sent. */
  | { kind: 'status' }
  | { kind: 'plan'; plan: Plan }
  | { kind: 'question'; question: Pick<Question, 'task' | 'number' | 'role' | 'text'> }
  | { kind: 'change'; change: Pick<ProtectedChange, 'tree' | 'paths' | 'path_count'> }
  | { kind: 'failure'; reason: string }
  | { kind: 'result'; result: WorkflowResult; pull: PullRequest | null }
  | { kind: 'reply'; markdown: string };

export type AnswerContent =
  | { kind: 'verdict'; point: FeedbackPoint; verdict: Verdict }
  /** The point's round was cancelled. */
  | { kind: 'dropped'; point: FeedbackPoint }
  | { kind: 'round_failure'; reason: string }
  /** Of a round that is completed or cancelled. */
  | { kind: 'round_report' }
  | { kind: 'reply'; markdown: string };

export type Milestone = keyof RepositoryRules['jira_transitions'];

export type FieldsContent = { kind: 'move'; milestone: Milestone } | { kind: 'link'; pull: PullRequest };

export interface AlertContent {
  kind: 'needs_approval' | 'has_question' | 'done' | 'failed';
  detail: string;
}

/** The facts of a post, which are worded only when it is sent. Stored as it is, so only add to it. */
export type Message =
  | { to: 'thread'; issue: IssueLink; content: CommentContent }
  | { to: 'pull_request'; pull: PullRequest; content: AnswerContent }
  | { to: 'fields'; issue: IssueLink; content: FieldsContent }
  | { to: 'webhook'; workflowId: string; content: AlertContent };

export type MessageTo<To extends Message['to']> = Extract<Message, { to: To }>;

export const OUTSIDE_SERVICES = [...TRACKER_KINDS, 'webhook'] as const;
export type OutsideService = (typeof OUTSIDE_SERVICES)[number];

export function routeOf(message: Message): { service: OutsideService; lane: string } {
  switch (message.to) {
    case 'thread':
    case 'fields':
      return { service: message.issue.tracker, lane: `${message.to}:${message.issue.id}` };
    case 'pull_request':
      return { service: 'github', lane: `pull_request:${message.pull.repository_id}#${message.pull.number}` };
    case 'webhook':
      return { service: 'webhook', lane: `webhook:${message.workflowId}` };
  }
}
