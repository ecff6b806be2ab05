import { z } from 'zod';
import type { Happening, OnIssue } from '../happening.ts';
import { ignored, type Reader, readersFor } from '../payload.ts';
import type { Delivery } from '../tracker.ts';
import type { Api } from './api.ts';
import type { Comments } from './comments.ts';
import { type Subject, subjectOf } from './events.ts';
import { fetchIssue, homeOf, isDone, linkOf } from './issues.ts';
import { participantOf } from './people.ts';
import {
  type Change,
  changeSchema,
  commentSchema,
  type Issue,
  issueSchema,
  timeSchema,
  userSchema,
} from './shapes.ts';

export interface Site {
  readonly url: string;
  readonly api: Api;
  readonly comments: Comments;
}

const ISSUE_IN_ADDRESS = /\/issue\/(\d+)\/comment\//;

const onIssue = z.object({ timestamp: timeSchema, user: userSchema.nullish(), issue: issueSchema });
const onChange = onIssue.extend({ changelog: z.object({ items: z.array(changeSchema) }) });
const onComment = z.object({ comment: commentSchema, issue: issueSchema.optional().catch(undefined) });

const reader = readersFor<Site>('jira');

const READERS: Record<Subject['kind'], Reader<Site>> = {
  created: reader(onIssue, (payload, site) => {
    const { labels, assignee } = payload.issue.fields;
    const on = about(payload, site);
    const happenings: Happening[] = [];
    if (labels?.length) happenings.push({ type: 'labelled', ...on, labels });
    if (assignee) happenings.push({ type: 'assigned', ...on, assignee: participantOf(assignee) });
    return happenings.length > 0 ? happenings : ignored('The issue has no label and no assignee.');
  }),
  changed: reader(onChange, (payload, site) => {
    const on = about(payload, site);
    const { items } = payload.changelog;
    const happenings = items.flatMap((change) => effectOf(change, payload.issue, on) ?? []);
    if (items.some(({ field }) => field === 'summary' || field === 'description'))
      happenings.unshift({ type: 'edited', ...on });
    return happenings.length > 0
      ? happenings
      : ignored('The change adds no label or assignee, and neither edits nor closes the issue.');
  }),
  commented: reader(onComment, async ({ comment, issue }, site) => {
    // Data Center may leave the issue out, but for its id in the comment's address.
    const id = ISSUE_IN_ADDRESS.exec(comment.self)?.[1];
    issue ??= id ? await fetchIssue(site.api, { id, key: id }) : undefined;
    if (!issue) return ignored('The comment names no issue.');
    const on = about({ issue, user: comment.author, timestamp: comment.created }, site);
    return [{ type: 'commented', ...on, comment: await site.comments.read(comment) }];
  }),
  deleted: reader(onIssue, (payload, site) => [{ type: 'closed', ...about(payload, site) }]),
};

export async function interpret(site: Site, { event, payload }: Delivery): Promise<Happening[]> {
  const subject = subjectOf(payload);
  return subject
    ? READERS[subject.kind](payload, site)
    : ignored(`Amelia has no use for this ${event} event.`);
}

/** A sweep sees the issue as it is by then. A change that has been undone has no effect. */
function effectOf(change: Change, { fields }: Issue, on: OnIssue): Happening | null {
  switch (change.field) {
    case 'labels': {
      const before = change.fromString.split(' ');
      const labels = change.toString
        .split(' ')
        .filter((label) => !before.includes(label) && fields.labels?.includes(label));
      return labels.length > 0 ? { type: 'labelled', ...on, labels } : null;
    }
    case 'assignee': {
      const { accountId, key, name } = fields.assignee ?? {};
      const holds = [accountId, key, name].includes(change.to);
      return holds ? { type: 'assigned', ...on, assignee: participantOf(fields.assignee) } : null;
    }
    case 'status':
      return change.to === fields.status.id && isDone(fields.status) ? { type: 'closed', ...on } : null;
    default:
      return null;
  }
}

function about({ issue, user, timestamp }: z.infer<typeof onIssue>, { url }: Site): OnIssue {
  return { issue: linkOf(url, issue), home: homeOf(issue), sender: participantOf(user), at: timestamp };
}
