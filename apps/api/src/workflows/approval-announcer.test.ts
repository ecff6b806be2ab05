import { Events, Workflows } from '@amelia/store';
import { by, claimedJob, nextLease, temporaryDatabase } from '@amelia/store/testing';
import { expect, it } from 'vitest';
import { ApprovalAnnouncer } from './approval-announcer.ts';

const database = await temporaryDatabase();

it("repeats a task's question while the tasks beside it are at work", async () => {
  const workflows = new Workflows(database);
  const architect = await claimedJob(database);
  const id = architect.runId;
  const tasks = ['A', 'B'].map((title) => ({ title, description: 'Do it', files: [], depends_on: [] }));
  await workflows.finishJob(architect, { type: 'planned', plan: { goal: 'Goal', tasks } });
  await workflows.command(id, { type: 'approve', planVersion: null, by });
  const developer = await nextLease(database, id);
  const question = { jobId: developer.jobId, callId: 'call', role: 'developer', question: 'Which?' } as const;
  await workflows.finishJob(developer, { type: 'asked', ...question });

  new ApprovalAnnouncer(workflows, console as never).begin();

  await expect
    .poll(() => new Events(database).ofType(id, 'question_asked'), { timeout: 30_000 })
    .toHaveLength(2);
});
