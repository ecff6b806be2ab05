import { AmeliaError } from '@amelia/contracts';
import { type AnyRun, Checkpoints, earlierOf, Events, originOf } from '@amelia/store';
import { defuse } from '@amelia/trackers';
import type { Report } from '@amelia/workflow';
import { type BranchContent, isWorktreeRoot, Remote, withChanges } from '@amelia/workspace';
import { Injectable } from '@nestjs/common';
import { copiedBase } from '../base-of.ts';
import { throughOutages } from '../outages.ts';
import { WorkerOptions } from '../worker-options.ts';
import { commitMessage } from './commit-message.ts';
import type { DeliveryWork, Parcel } from './delivery-work.ts';
import { Hindrances } from './hindrances.ts';
import { PullRequestDelivery } from './pull-request-delivery.ts';

const ID_CHARS_IN_BRANCH = 8;

@Injectable()
export class DeliveryJobs {
  constructor(
    private readonly checkpoints: Checkpoints,
    private readonly events: Events,
    private readonly hindrances: Hindrances,
    private readonly pullRequests: PullRequestDelivery,
    private readonly options: WorkerOptions,
  ) {}

  run(work: DeliveryWork): Promise<Report> {
    if (!isForPullRequest(work)) return this.#packed(work, (parcel) => this.#deliver(work, parcel));
    const announce = (reason: string): Promise<void> =>
      this.events.add(work.lease, {
        event_type: 'delivery_delayed',
        agent: 'system',
        message: `The pull request waits, and is tried again. ${reason}`,
        data: { reason },
      });
    return throughOutages(work.signal, announce, () =>
      this.#packed(work, (parcel) => this.pullRequests.deliver(work, parcel)),
    );
  }

  async #packed(work: DeliveryWork, deliver: (parcel: Parcel) => Promise<Report>): Promise<Report> {
    const { run, assignment } = work;
    const tree = assignment.commits.at(-1)?.tree;
    if (!tree) throw new Error('There is nothing to deliver');
    if (!run.repository && !(await isWorktreeRoot(originOf(run)))) throw worktreeGone(run);
    const { url, commit } = await copiedBase(run, this.options.bases);
    const trees = [...assignment.commits.map((one) => one.tree), earlierOf(run)?.in_worktree ?? tree];
    const packs = this.checkpoints.packsOfWork(run.id, trees);

    return withChanges({ baseUrl: url, commit, packs }, async (changes) => {
      const empty = !(await changes.diff(tree, 0)).truncated && !hasEarlierWorkInWorktree(run);
      // An investigation or a conversation leaves no branch behind.
      if (empty && run.kind !== 'workflow')
        return { type: 'delivered', branch: null, commit: null, tree, empty };
      return deliver({ changes, content: branchContent(work), tree, empty });
    });
  }

  async #deliver(
    { run, assignment }: DeliveryWork,
    { changes, content, tree, empty }: Parcel,
  ): Promise<Report> {
    const origin = originOf(run);
    const delivered = { type: 'delivered', tree, empty } as const;
    if (run.repository) {
      const held = await this.hindrances.held(run, assignment, changes);
      const remote = new Remote(origin, this.options.gitCredentials);
      return held ?? { ...delivered, ...(await changes.pushBranch(remote, content)) };
    }
    if (run.profile.deliver === 'worktree' && !assignment.taken) {
      await changes.deliverToWorktree({ worktreeRoot: origin, tree, since: earlierOf(run)?.in_worktree });
      return { ...delivered, branch: null, commit: null };
    }
    return { ...delivered, ...(await changes.deliverBranch({ worktreeRoot: origin, ...content })) };
  }
}

/** Then a follow-up that ends with the base's files has something to deliver: it takes that work back. */
function hasEarlierWorkInWorktree(run: AnyRun): boolean {
  return run.profile.deliver === 'worktree' && Boolean(earlierOf(run)?.in_worktree);
}

function isForPullRequest({ run, assignment }: DeliveryWork): boolean {
  const isRound = run.kind === 'workflow' && run.state.follow_up !== null;
  return !assignment.taken && (run.profile.deliver === 'pull-request' || isRound);
}

function branchName(run: AnyRun): string {
  if (run.kind !== 'workflow') return `amelia/${run.kind}-${run.id.slice(0, ID_CHARS_IN_BRANCH)}`;
  const finished = run.state.tasks.every(({ status }) => status === 'done');
  return `amelia/${run.issue_id}${finished ? '' : '-unfinished'}`;
}

function branchContent(work: DeliveryWork): BranchContent {
  const { run, assignment, job } = work;
  return {
    name: branchName(run),
    commits: assignment.commits.map((task) => {
      const message = commitMessage(run, task);
      // GitHub closes issues and calls people from commit messages too.
      return { tree: task.tree, message: isForPullRequest(work) ? defuse(message) : message };
    }),
    // With the same date, a retry or a second take makes the same commits and finds the same branch.
    date: run.completed_at ?? job.created_at,
  };
}

function worktreeGone({ id, worktree_path }: AnyRun): AmeliaError {
  return new AmeliaError(
    'INVALID_WORKTREE',
    `The worktree ${JSON.stringify(worktree_path)} is gone. Put it back and try again, or print the work with: amelia diff ${id}`,
  );
}
