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
import { headTreeOf, isSideBySide, type TaskWork, treesIn } from '@amelia/workflow';
import { BaseCache, type Changes, withChanges } from '@amelia/workspace';
import { Injectable } from '@nestjs/common';
import { reviewRounds, type Submitted } from './review-rounds.ts';

const FILE_LIMITS = { maxBytes: LIMITS.diffBytes, maxFileBytes: LIMITS.diffFileBytes };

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
    const diff = await this.withWorkSoFar(run, (changes, tree) => changes.diff(tree, LIMITS.diffBytes));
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
    if (query.task) return this.filesBetween(run, await this.#treesOfTask(run, query.task, query.round));
    return (
      (await this.withWorkSoFar(run, (changes, to) => changes.files({ from: null, to, ...FILE_LIMITS }))) ??
      []
    );
  }

  /** Null if there is none. Tasks that run side by side are merged for this as `amelia take` would merge them. */
  async withWorkSoFar<T>(
    run: AnyRun,
    use: (changes: Changes, tree: string) => Promise<T>,
    otherTrees: readonly string[] = [],
  ): Promise<T | null> {
    const layers = await this.#layers(run);
    if (layers.length === 0) return null;
    const trees = [...treesIn(layers), ...otherTrees];
    return this.#withWork(run, trees, async (changes) => {
      const top = (await changes.stack(layers)).at(-1);
      return top ? use(changes, top.tree) : null;
    });
  }

  async filesBetween(run: Run, { from, to }: Trees): Promise<ChangedFile[]> {
    if (!to || from === to) return [];
    return (
      (await this.#withWork(run, [from ?? to, to], (changes) =>
        changes.files({ from, to, ...FILE_LIMITS }),
      )) ?? []
    );
  }

  async reviews(id: string): Promise<ReviewRound[]> {
    const run = await this.runs.get(id);
    const rounds = run.kind === 'workflow' ? await this.#rounds(run) : [];
    return rounds.map(({ tree, head_tree, ...round }) => round);
  }

  async #layers(run: AnyRun): Promise<TaskWork[]> {
    if (run.kind !== 'workflow' || !isSideBySide(run.state)) {
      const tree = await this.checkpoints.latestWork(run.id);
      return tree ? [{ tree }] : [];
    }
    const layers: TaskWork[] = [];
    for (const [index, { lane }] of run.state.tasks.entries()) {
      const tree = await this.#latestOfTask(run, index);
      if (tree) layers.push({ tree, ...(lane?.lacks.length && { head_tree: lane.head_tree }) });
    }
    return layers;
  }

  async #latestOfTask({ id, state }: WorkflowRow, index: number): Promise<string | null> {
    const { status, lane, tree = null } = state.tasks[index] ?? {};
    if (!lane) return status === 'active' ? this.checkpoints.latestWork(id) : tree;
    // Once it has failed, what is shown must be the very files that a person can take.
    if (lane.stage !== 'developing' || state.failure) return tree;
    const job = (await this.transcripts.jobsOf(id)).findLast(
      ({ assignment }) => assignment.kind === 'develop' && assignment.task_index === index,
    );
    return (job && (await this.checkpoints.latest(job.id))?.tree) ?? tree;
  }

  async #treesOfTask(workflow: AnyRun, task: number, round: number | undefined): Promise<Trees> {
    if (workflow.kind !== 'workflow')
      throw new AmeliaError('NOT_FOUND', 'Only a workflow has tasks.', { task });
    const { state } = workflow;
    if (!state.tasks[task - 1])
      throw new AmeliaError('NOT_FOUND', `This workflow has begun no task ${task}.`, { task });
    const from = headTreeOf(state, task - 1);
    if (!round) return { from, to: await this.#latestOfTask(workflow, task - 1) };
    const { tree, head_tree = from } = await this.#submitted(workflow, task, round);
    return { from: head_tree, to: tree };
  }

  async #submitted(workflow: WorkflowRow, task: number, round: number): Promise<Submitted> {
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
    return submitted;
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
