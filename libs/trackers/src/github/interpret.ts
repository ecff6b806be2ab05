import { z } from 'zod';
import type { Happening, OnIssue } from '../happening.ts';
import { ignored, type Reader, readersFor } from '../payload.ts';
import type { Delivery } from '../tracker.ts';
import type { Account } from './account.ts';
import { commentOf, homeOf, linkOf } from './issues.ts';
import { participantOf } from './people.ts';
import {
  commentSchema,
  hasFailed,
  issueSchema,
  labelSchema,
  repositorySchema,
  userSchema,
} from './shapes.ts';

const actionSchema = z.object({ action: z.string().max(100) });
const inRepository = z.object({ repository: repositorySchema });
const onIssue = inRepository.extend({ issue: issueSchema, sender: userSchema });
const onPull = inRepository.extend({ pull_request: z.object({ number: z.int() }) });
const runSchema = z.object({
  conclusion: z.string().nullable(),
  pull_requests: z.array(z.object({ number: z.int(), base: z.object({ repo: z.object({ id: z.int() }) }) })),
});

const reader = readersFor<Account>('github');

const closed = reader(onIssue, (payload) => [{ type: 'closed', ...about(payload) }]);
const pullChanged = reader(onPull, ({ repository, pull_request }) => [
  changed(repository.id, pull_request.number),
]);
const renamed = reader(inRepository, ({ repository }) => [
  { type: 'repository_renamed', repositoryId: repository.id, url: repository.html_url },
]);

/** By event and action. */
const READERS: Partial<Record<string, Reader<Account>>> = {
  'issues.opened': reader(onIssue, (payload) => {
    const labels = payload.issue.labels.map(({ name }) => name);
    return labels.length > 0
      ? [{ type: 'labelled', ...about(payload), labels }]
      : ignored('The issue has no label.');
  }),
  'issues.labeled': reader(onIssue.extend({ label: labelSchema }), (payload) => [
    { type: 'labelled', ...about(payload), labels: [payload.label.name] },
  ]),
  'issues.assigned': reader(onIssue.extend({ assignee: userSchema }), (payload) => [
    { type: 'assigned', ...about(payload), assignee: participantOf(payload.assignee) },
  ]),
  'issues.edited': reader(onIssue, (payload) => [{ type: 'edited', ...about(payload) }]),
  'issues.closed': closed,
  'issues.deleted': closed,
  'issues.transferred': closed,
  'issue_comment.created': reader(onIssue.extend({ comment: commentSchema }), async (payload, account) => {
    const comment = await commentOf(account, payload.comment);
    if (!payload.issue.pull_request)
      return [{ type: 'commented', ...about(payload), at: comment.writtenAt, comment }];
    if (comment.mark) return ignored("The comment is Amelia's own.");
    return [changed(payload.repository.id, payload.issue.number)];
  }),
  'pull_request.closed': pullChanged,
  'pull_request.reopened': pullChanged,
  // No webhook has this action. It stands for whatever a sweep has seen change.
  'pull_request.updated': pullChanged,
  'pull_request_review.submitted': pullChanged,
  'pull_request_review_comment.created': pullChanged,
  'check_run.completed': reader(z.object({ check_run: runSchema }), ({ check_run }) => ran(check_run)),
  'workflow_run.completed': reader(z.object({ workflow_run: runSchema }), ({ workflow_run }) =>
    ran(workflow_run),
  ),
  'repository.renamed': renamed,
  'repository.transferred': renamed,
};

export async function interpret(account: Account, { event, payload }: Delivery): Promise<Happening[]> {
  const action = actionSchema.safeParse(payload).data?.action;
  const name = action ? `${event}.${action}` : event;
  const read = action && READERS[name];
  return read ? read(payload, account) : ignored(`Amelia does nothing on ${name}.`);
}

function about({ repository, issue, sender }: z.infer<typeof onIssue>): OnIssue {
  return {
    issue: linkOf(repository, issue),
    home: homeOf(repository),
    sender: participantOf(sender),
    at: issue.updated_at,
  };
}

function ran(run: z.infer<typeof runSchema>): Happening[] {
  if (!hasFailed(run)) return ignored('The check did not fail.');
  if (run.pull_requests.length === 0) return ignored('The check belongs to no pull request.');
  return run.pull_requests.map(({ base, number }) => changed(base.repo.id, number));
}

function changed(repositoryId: number, number: number): Happening {
  return { type: 'pull_request_changed', repositoryId, number };
}
