import { AmeliaError } from '@amelia/contracts';
import { type AnyRun, Checkpoints, earlierOf, Events, type Lease, originOf } from '@amelia/store';
import { defuse } from '@amelia/trackers';
import { type Merge, type Report, treesIn } from '@amelia/workflow';
import { type BranchContent, type Changes, isWorktreeRoot, Remote, withChanges } from '@amelia/workspace';
import { Injectable } from '@nestjs/common';
import { copiedBase } from '../base-of.ts';
import { throughOutages } from '../outages.ts';
import { WorkerOptions } from '../worker-options.ts';
import { commitMessage, type TaskCommit } from './commit-message.ts';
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

  /** Stores the merged files as a checkpoint of this job, so that later jobs can start from them. */
  merge(run: AnyRun, merge: Merge, lease: Lease): Promise<Report> {
    const { onto, head_tree, tree: own } = merge;
    return this.#withWork(run, [onto, ...treesIn([merge])], async (changes) => {
      const { tree, conflicts, pack } = await changes.merge({ onto, head: head_tree, tree: own });
      await this.checkpoints.save(lease, { journal_length: 0, tree }, pack);
      return { type: 'merged', tree, conflicts };
    });
  }

  async #withWork(run: AnyRun, trees: string[], use: (changes: Changes) => Promise<Report>): Promise<Report> {
    const { url, commit } = await copiedBase(run, this.options.bases);
    return withChanges({ baseUrl: url, commit, packs: this.checkpoints.packsOfWork(run.id, trees) }, use);
  }

  async #packed(work: DeliveryWork, deliver: (parcel: Parcel) => Promise<Report>): Promise<Report> {
    const { run, assignment } = work;
    if (!run.repository && !(await isWorktreeRoot(originOf(run)))) throw worktreeGone(run);
    const handedDown = earlierOf(run)?.in_worktree;
    const trees = [...treesIn(assignment.commits), ...(handedDown ? [handedDown] : [])];

    return this.#withWork(run, trees, async (changes) => {
      const commits = await changes.stack(assignment.commits);
      const tree = commits.at(-1)?.tree;
      if (!tree) throw new Error('There is nothing to deliver');
      const empty = !(await changes.diff(tree, 0)).truncated && !hasEarlierWorkInWorktree(run);
      // An investigation or a conversation leaves no branch behind.
      if (empty && run.kind !== 'workflow')
        return { type: 'delivered', branch: null, commit: null, tree, empty };
      return deliver({ changes, content: branchContent(work, commits), tree, empty });
    });
  }

  async #deliver({ run, assignment }: DeliveryWork, parcel: Parcel): Promise<Report> {
    const { changes, content, tree, empty } = parcel;
    const origin = originOf(run);
    const delivered = { type: 'delivered', tree, empty } as const;
    if (run.repository) {
      const held = await this.hindrances.held(run, assignment, parcel);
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

function branchContent(work: DeliveryWork, commits: readonly TaskCommit[]): BranchContent {
  const { run, job } = work;
  return {
    name: branchName(run),
    commits: commits.map((task) => {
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
