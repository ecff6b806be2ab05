import { z } from 'zod';

/** Each is also the start of its people's ids, the end of its webhook's path, and its page under docs/. */
export const TRACKER_KINDS = ['github', 'jira'] as const;
export const trackerKindSchema = z.enum(TRACKER_KINDS);
export type TrackerKind = z.infer<typeof trackerKindSchema>;

/** GitHub's issues live in a repository. The others' live in projects, which a repository lists as `KIND_projects`. */
export type ProjectTrackerKind = Exclude<TrackerKind, 'github'>;
export const PROJECT_TRACKER_KINDS = TRACKER_KINDS.filter((kind) => kind !== 'github');

/** What is known of a tracker without a connection to it. */
interface TrackerFacts {
  readonly name: string;
  /** The server's variables that connect it, as they follow "Give it". */
  readonly variables: string;
  /** Stands for a person's account in help. */
  readonly account: string;
  /** Whether all who may write approve, where a repository lists no approvers. Only if they could merge anyway. */
  readonly writersApprove: boolean;
}

export const TRACKER_FACTS: Record<TrackerKind, TrackerFacts> = {
  github: {
    name: 'GitHub',
    variables: 'GITHUB_TOKEN, or AMELIA_GITHUB_APP_ID and AMELIA_GITHUB_APP_PRIVATE_KEY',
    account: 'LOGIN',
    writersApprove: true,
  },
  jira: {
    name: 'Jira',
    variables: 'JIRA_BASE_URL and JIRA_API_TOKEN',
    account: 'ACCOUNT',
    writersApprove: false,
  },
};

export function isTrackerKind(name: string): name is TrackerKind {
  return Object.hasOwn(TRACKER_FACTS, name);
}

/** How to name an approver on this tracker, as in `github:LOGIN`. */
export function accountForm(kind: TrackerKind): string {
  return `${kind}:${TRACKER_FACTS[kind].account}`;
}

export function webhookPath(kind: TrackerKind): string {
  return `/api/webhooks/${kind}`;
}
