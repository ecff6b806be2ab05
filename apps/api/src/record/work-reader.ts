import {
  AmeliaError,
  type ChangedFile,
  type ChangesQuery,
  LIMITS,
  type ReviewRound,
} from '@amelia/contracts';
import {
  type AnyRun,
  Checkpoints,
  Events,
  originOf,
  Records,
  type Run,
  Runs,
  Transcripts,
  type WorkflowRow,
} from '@amelia/store';
import { BaseCache, type Changes, withChanges } from '@amelia/workspace';
import { Injectable } from '@nestjs/common';
import { reviewRounds, type Submitted } from './review-rounds.ts';

/** Null stands for the files of the base commit. */
interface Trees {
  from: string | null;
  to: string | null;
}

/** What the Developers have changed, and what the checks and Reviewers made of it. */
@Injectable()
export class WorkReader {
  constructor(
    private readonly runs: Runs,
    private readonly transcripts: Transcripts,
    private readonly events: Events,
    private readonly checkpoints: Checkpoints,
    private readonly records: Records,
    private readonly bases: BaseCache,
  ) {}

  async patch(id: string): Promise<string> {
    const run = await this.runs.get(id);
    await this.records.requireKept(id);
    const tree = await this.checkpoints.latestWork(id);
    const diff =
      tree && (await this.#withWork(run, [tree], (changes) => changes.diff(tree, LIMITS.diffBytes)));
    if (!diff) return '';
    if (!diff.truncated) return diff.patch;
    throw new AmeliaError(
      'INVALID_STATE',
      `The diff is over ${LIMITS.diffBytes} bytes. Read it on the branch.`,
    );
  }

  async files(id: string, query: ChangesQuery): Promise<ChangedFile[]> {
    const run = await this.runs.get(id);
    await this.records.requireKept(id);
    return this.filesBetween(run, await this.#trees(run, query));
  }

  async filesBetween(run: Run, { from, to }: Trees): Promise<ChangedFile[]> {
    if (!to || from === to) return [];
    const comparison = { from, to, maxBytes: LIMITS.diffBytes, maxFileBytes: LIMITS.diffFileBytes };
    return (await this.#withWork(run, [from ?? to, to], (changes) => changes.files(comparison))) ?? [];
  }

  async reviews(id: string): Promise<ReviewRound[]> {
    const run = await this.runs.get(id);
    const rounds = run.kind === 'workflow' ? await this.#rounds(run) : [];
    return rounds.map(({ tree, ...round }) => round);
  }

  async #trees(workflow: AnyRun, { task, round }: ChangesQuery): Promise<Trees> {
    if (!task) return { from: null, to: await this.checkpoints.latestWork(workflow.id) };
    if (workflow.kind !== 'workflow')
      throw new AmeliaError('NOT_FOUND', 'Only a workflow has tasks.', { task });
    const { tasks } = workflow.state;
    const own = tasks[task - 1];
    if (!own) throw new AmeliaError('NOT_FOUND', `This workflow has begun no task ${task}.`, { task });
    const from = tasks[task - 2]?.tree ?? null;
    if (round) return { from, to: await this.#treeOfRound(workflow, task, round) };
    return { from, to: own.status === 'active' ? await this.checkpoints.latestWork(workflow.id) : own.tree };
  }

  async #treeOfRound(workflow: WorkflowRow, task: number, round: number): Promise<string | null> {
    const submitted = (await this.#rounds(workflow)).find((one) => one.task === task && one.round === round);
    if (!submitted) {
      const message = `Round ${round} of task ${task} has not gone to review.`;
      throw new AmeliaError('NOT_FOUND', message, { task, round });
    }
    if (submitted.tree && !(await this.checkpoints.isWork(workflow.id, submitted.tree))) {
      const message =
        "This round's files are gone, since the work was moved onto newer commits. See a later round.";
      throw new AmeliaError('INVALID_STATE', message, { task, round });
    }
    return submitted.tree;
  }

  async #rounds({ id, state }: WorkflowRow): Promise<Submitted[]> {
    // What a fork copied counts only while it keeps the plan that it was forked with.
    const assignments = (await this.transcripts.jobsOf(id))
      .map(({ assignment }) => assignment)
      .filter((one) => one.kind !== 'review' || one.plan.version === state.plan?.version);
    const tasks = state.fork_point?.tasks ?? state.tasks;
    return reviewRounds(assignments, tasks, await this.events.ofType(id, 'review_completed'));
  }

  async #withWork<T>(run: Run, trees: string[], use: (changes: Changes) => Promise<T>): Promise<T | null> {
    const commit = run.base_commit;
    if (!commit) return null;
    const baseUrl = await this.bases.ensure(originOf(run), commit);
    return withChanges({ baseUrl, commit, packs: this.checkpoints.packsOfWork(run.id, trees) }, use);
  }
}
