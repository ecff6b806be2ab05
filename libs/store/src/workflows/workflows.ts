import {
  AmeliaError,
  type CheckResult,
  type IssueLink,
  type JournalAppend,
  type PullRequest,
  repositoryKey,
} from '@amelia/contracts';
import { awaitsChecks, type Command, INITIAL_STATE } from '@amelia/workflow';
import { type EntityManager, Equal, IsNull, Not, Or } from 'typeorm';
import type { Lease } from '../jobs/leases.ts';
import { insertEvents } from '../record/events.ts';
import { appendWithin } from '../record/journal.ts';
import { type Alongside, existingRun } from '../runs/any-run.ts';
import { type NewRun, openRun } from '../runs/new-run.ts';
import { Runs } from '../runs/runs.ts';
import { admit } from './admission.ts';
import { advance, existingWorkflow } from './advance.ts';
import { announceTogether } from './announcements.ts';
import { WorkflowCounts } from './counts.ts';
import { issueKey, WorkflowRow } from './entities.ts';
import { taskIndexOf } from './job-tasks.ts';
import {
  countWorkflows,
  type ListedWorkflow,
  listWorkflows,
  type Page,
  type WorkflowFilter,
} from './listing.ts';
import { createRound, historyOf, type NewRound, type PullRequestHistory } from './rounds.ts';

export interface NewWorkflow extends NewRun, Pick<WorkflowRow, 'issue_id' | 'title' | 'description'> {
  issue?: IssueLink | null;
}

/** What can be done with workflows, besides what every run allows. */
export class Workflows extends Runs {
  /** If `first` is refused, nothing is created. */
  create(workflow: NewWorkflow, first: Command | null, alongside?: Alongside): Promise<string> {
    return this.database.transaction((manager) => createWithin(manager, workflow, first, alongside));
  }

  /**
   * Creates and starts a follow-up round, or else nothing. A full server refuses with CONCURRENCY_LIMIT. A round or point
   * that is taken already, or another active workflow on the issue, refuses with WORKFLOW_CONFLICT. One past the
   * repository's limit refuses with INVALID_STATE.
   */
  followUp(round: NewRound, alongside?: Alongside): Promise<string> {
    return this.database.transaction((manager) => createRound(manager, round, alongside));
  }

  /** Null if no workflow opened this pull request. */
  ofPullRequest(repositoryId: number, number: number): Promise<PullRequestHistory | null> {
    return historyOf(this.database.manager, repositoryId, number);
  }

  /** All that were opened for the issue, but for those in another repository, as a Jira issue may have. */
  async pullRequestsFor(issue: IssueLink, repository: string | null): Promise<PullRequest[]> {
    const opener = { issue_key: issueKey(issue), pull_request_key: Not(IsNull()), follows: IsNull() };
    const rows = await this.database.manager.find(WorkflowRow, {
      where: repository
        ? { ...opener, repository_key: Or(Equal(repositoryKey(repository)), IsNull()) }
        : opener,
      order: { number: 'DESC' },
    });
    return rows.flatMap(({ state }) => state.pull_request ?? []);
  }

  /** Only the first report counts, which is the one made before the Reviewer's agent had a shell. */
  reportChecks(lease: Lease, batch: JournalAppend, checks: CheckResult[]): Promise<void> {
    return this.database.transaction(async (manager) => {
      const run = await existingRun(manager, lease.runId, { lock: true });
      await appendWithin(manager, lease, batch);
      const taskIndex = await taskIndexOf(manager, run, lease.jobId);
      if (run.kind === 'workflow' && awaitsChecks(run.state, taskIndex))
        await advance(manager, run, { type: 'tested', checks, taskIndex });
    });
  }

  override get(id: string): Promise<WorkflowRow> {
    return existingWorkflow(this.database.manager, id, { lock: false });
  }

  /** Repeats the request of each that still waits for a person. */
  async announce(ids: string[]): Promise<void> {
    for (const id of await this.database.transaction((manager) => announceTogether(manager, ids))) {
      await this.command(id, { type: 'announce' }).catch((error: unknown) => {
        const decidedMeanwhile = error instanceof AmeliaError;
        if (!decidedMeanwhile) throw error;
      });
    }
  }

  /** Newest first. */
  list(filter: WorkflowFilter, page: Page = {}): Promise<ListedWorkflow[]> {
    return listWorkflows(this.database.manager, filter, page);
  }

  async count(filter: WorkflowFilter, atMost?: number): Promise<number> {
    const kept = await new WorkflowCounts(this.database).matching(filter);
    return kept === null
      ? countWorkflows(this.database.manager, filter, atMost)
      : Math.min(kept, atMost ?? kept);
  }
}

export async function createWithin(
  manager: EntityManager,
  fields: NewWorkflow,
  first: Command | null,
  alongside?: Alongside,
): Promise<string> {
  const { by, issue } = fields;
  const opened = await openRun(manager, 'workflow', fields);
  const { id } = opened;
  await manager.insert(WorkflowRow, {
    ...fields,
    ...opened,
    issue_key: issue && issueKey(issue),
    state: INITIAL_STATE,
  });
  const workflow = await existingWorkflow(manager, id, { lock: false });
  await alongside?.(manager, workflow);
  // Asked for early, so that the admission lock is always taken before the events' lock.
  const starts =
    first?.type === 'give_plan' ? first.start : first?.type === 'start' || first?.type === 'fork';
  if (starts) await admit(manager, workflow, 'in_progress');
  const message = `${by} created a workflow for ${fields.issue_id}: ${fields.title}`;
  await insertEvents(manager, id, [
    { event_type: 'workflow_created', agent: 'system', message, data: { by } },
  ]);
  if (first) await advance(manager, workflow, first);
  return id;
}
