import { AmeliaError, type PullRequest } from '@amelia/contracts';
import { type AnyRun, Events, Ledger, originOf, type WorkflowRow, Workflows } from '@amelia/store';
import { Trackers } from '@amelia/trackers';
import type { Report } from '@amelia/workflow';
import { publishedUpstream, Remote, type Upstream } from '@amelia/workspace';
import { Injectable } from '@nestjs/common';
import { WorkerOptions } from '../worker-options.ts';
import type { DeliveryWork, Parcel } from './delivery-work.ts';
import { Hindrances } from './hindrances.ts';
import { longRunBody, pullRequestBody, pullRequestTitle } from './pull-request-text.ts';
import { runFacts } from './run-facts.ts';

/** Opens a run's pull request, or adds a round to it. Each step first looks for what an earlier try has done. */
@Injectable()
export class PullRequestDelivery {
  constructor(
    private readonly trackers: Trackers,
    private readonly hindrances: Hindrances,
    private readonly workflows: Workflows,
    private readonly ledger: Ledger,
    private readonly events: Events,
    private readonly options: WorkerOptions,
  ) {}

  async deliver(work: DeliveryWork, parcel: Parcel): Promise<Report> {
    const { tree, empty } = parcel;
    if (empty) return { type: 'delivered', branch: null, commit: null, tree, empty };
    const { run } = work;
    const extended = run.kind === 'workflow' && run.state.follow_up && run.state.pull_request;
    return extended ? this.#extend(work, parcel, extended) : this.#open(work, parcel);
  }

  async #open({ run, assignment, job }: DeliveryWork, parcel: Parcel): Promise<Report> {
    const { changes, content } = parcel;
    const { pullRequests } = this.trackers;
    const { repository, branch: target } = await upstreamOf(run);
    const mark = `pull:${run.id}`;
    // Before its branch is looked for, which people may have rewritten or deleted since a crash.
    const opened = await pullRequests.find(repository, mark, job.created_at);
    if (opened) return delivered(parcel, opened, await changes.lastCommit(content));
    if (run.kind === 'workflow') await this.#refuseSecond(run);
    const held = await this.hindrances.held({ ...run, repository }, assignment, parcel);
    if (held) return held;

    const remote = new Remote(repository, this.options.gitCredentials);
    const baseBranch = target ?? (await defaultBranchOf(remote));
    const { branch, commit } = await changes.pushBranch(remote, content);
    const title = pullRequestTitle(run.kind === 'workflow' ? run : { issue: null, title: run.title });
    const markdown = await this.#body(run);
    const pull = await pullRequests.open({ repository, branch, baseBranch, title, mark, markdown });
    return delivered(parcel, pull, commit);
  }

  async #extend(
    { run, assignment, lease }: DeliveryWork,
    parcel: Parcel,
    pull: PullRequest,
  ): Promise<Report> {
    const { changes, content, tree } = parcel;
    const commit = await changes.lastCommit(content);
    const { state, headCommit } = await this.trackers.pullRequests.state(pull);
    if (headCommit === commit) return delivered(parcel, pull, commit);
    if (state !== 'open') {
      throw new AmeliaError(
        'INVALID_STATE',
        `The pull request was ${state} meanwhile, so nothing was pushed. To put this round on a branch of its own, run: amelia take ${run.id}`,
      );
    }
    const held = await this.hindrances.held(run, assignment, parcel);
    if (held) return held;

    const remote = new Remote(originOf(run), this.options.gitCredentials);
    const { overtakenBy } = await changes.extendBranch(remote, { ...content, name: pull.branch });
    return overtakenBy
      ? this.hindrances.overtaken(run, lease, changes, tree, overtakenBy)
      : delivered(parcel, pull, commit);
  }

  /** The issue had none open when the work began. Another may have been opened or reopened since. */
  async #refuseSecond({ issue, repository }: WorkflowRow): Promise<void> {
    for (const pull of issue ? await this.workflows.pullRequestsFor(issue, repository) : []) {
      if ((await this.trackers.pullRequests.state(pull)).state !== 'open') continue;
      throw new AmeliaError(
        'INVALID_STATE',
        `The issue has an open pull request (${pull.url}), so nothing was pushed. To deliver this work in its place, close it, then resume.`,
      );
    }
  }

  async #body(run: AnyRun): Promise<string> {
    const facts = await runFacts(run.id, this.events, this.ledger);
    const { bodyChars } = this.trackers.pullRequests;
    return run.kind === 'workflow'
      ? pullRequestBody(run, facts, bodyChars)
      : longRunBody(run, facts, bodyChars);
  }
}

function delivered({ tree, empty }: Parcel, pull: PullRequest, commit: string): Report {
  return { type: 'delivered', branch: pull.branch, commit, tree, empty, pull_request: pull };
}

async function upstreamOf(run: AnyRun): Promise<Upstream> {
  const { base } = run.state;
  if (!base) throw new Error('The run has work but no base');
  const { repository } = run;
  return repository ? { repository, branch: base.branch } : publishedUpstream(originOf(run), base);
}

async function defaultBranchOf(remote: Remote): Promise<string> {
  const branch = (await remote.head())?.branch;
  if (branch) return branch;
  throw new AmeliaError(
    'INVALID_REPOSITORY',
    `${remote.url} has no default branch. Give it one, then resume.`,
  );
}
