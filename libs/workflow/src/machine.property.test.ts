import { LIMITS } from '@amelia/contracts';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { awaitsChecks, isSideBySide, statusOf } from './index.ts';
import * as play from './testing/play.ts';
import { Simulation, taskIndexOf } from './testing/simulation.ts';

const { by } = play;
const RUNS = { seed: 9, numRuns: 200 };
const MOST_MOVES_TO_FINISH = 200;

const COMMANDS = ['approve', 'reject', 'answer', 'allow', 'pause', 'continue', 'resume', 'take', 'announce'];
const MISHAPS = ['fail', 'ask', 'disappoint', 'disappoint', 'misreport'];

const dependenciesAt = (index) =>
  fc.option(fc.subarray(Array.from({ length: index }, (_, earlier) => earlier + 1)), {
    nil: undefined,
    freq: 4,
  });
const plans = fc
  .integer({ min: 1, max: 7 })
  .chain((length) => fc.tuple(...Array.from({ length }, (_, index) => dependenciesAt(index))))
  .map((dependencies) => play.planWith(...dependencies));
const moves = fc.array(
  fc.record({
    act: fc.oneof(
      { weight: 120, arbitrary: fc.constant('succeed') },
      { weight: 40, arbitrary: fc.constantFrom(...MISHAPS) },
      { weight: 70, arbitrary: fc.constantFrom(...COMMANDS) },
      { weight: 1, arbitrary: fc.constant('cancel') },
    ),
    pick: fc.nat(99),
  }),
  { maxLength: 150, size: 'max' },
);

/** Plays workers and people, and keeps its own account of what is in each tree and what was said of it. */
class World {
  workflow = new Simulation();
  /** The numbers of the tasks whose work each tree holds. */
  contents = new Map([[null, new Set()]]);
  passedTests = new Set();
  approvedAsWhole = new Set();
  conflicts = new Map();
  planApproved = false;
  checkedJobs = 0;

  constructor(plan) {
    this.plan = plan;
    this.workflow.accept(play.start);
  }

  move({ act, pick }) {
    const { running } = this.workflow;
    if (act === 'cancel' || COMMANDS.includes(act)) this.command(act);
    else if (running.length > 0) this.work(running[pick % running.length], act, pick);
    this.check();
  }

  command(type) {
    const tree = this.workflow.state.protected_change?.tree ?? '';
    const { approve, reject, answer } = play;
    const refusal = this.workflow.offer(
      { approve, reject, answer, allow: play.allow(tree) }[type] ?? { type, by },
    );
    if (type === 'approve' && !refusal) this.planApproved = true;
  }

  work(job, act, pick) {
    const { workflow } = this;
    const { state } = workflow;
    const { kind } = job.assignment;
    if (act === 'misreport') {
      const stray = [play.developed('stray'), play.verdict(true), play.merged('stray'), play.delivered];
      const fitting = ['develop', 'review', 'merge', 'deliver'].indexOf(kind);
      if (pick % 4 !== fitting) expect(workflow.offer(stray[pick % 4], job)).not.toBeNull();
    } else if (act === 'fail') {
      workflow.accept(play.jobFailed(kind === 'develop' && pick % 2 ? this.developedBy(job) : null), job);
    } else if (act === 'ask') {
      workflow.offer(play.asked, job);
    } else if (state.pause && pick % 3) {
      workflow.accept({ type: 'paused', jobId: '' }, job);
    } else {
      workflow.accept(this.resultOf(job, act === 'succeed'), job);
    }
  }

  resultOf(job, isGood) {
    const { kind, tree, onto, final, task_index, commits, allowed } = job.assignment;
    const { state } = this.workflow;
    switch (kind) {
      case 'plan':
        return { type: 'planned', plan: this.plan };
      case 'develop':
        return play.developed(this.developedBy(job));
      case 'merge':
        if (!isGood) this.conflicts.set(task_index, (this.conflicts.get(task_index) ?? 0) + 1);
        return play.merged(
          this.treeOf(...this.contents.get(onto), task_index + 1),
          ...(isGood ? [] : ['file']),
        );
      case 'review':
        if (awaitsChecks(state, isSideBySide(state) ? task_index : undefined)) {
          if (isGood) this.passedTests.add(tree);
          return play.tested(isGood ? 0 : 1);
        }
        if (isGood && final) this.approvedAsWhole.add(tree);
        return play.verdict(isGood);
      default:
        return isGood || allowed
          ? { ...play.delivered, tree: commits.at(-1).tree }
          : play.held(commits[0].tree);
    }
  }

  developedBy({ assignment }) {
    return this.treeOf(...this.contents.get(assignment.tree), assignment.task_index + 1);
  }

  treeOf(...tasks) {
    const tree = `tree-${this.contents.size}`;
    this.contents.set(tree, new Set(tasks));
    return tree;
  }

  check() {
    const { state, running, jobs } = this.workflow;
    const status = statusOf(state);
    for (const job of jobs.slice(this.checkedJobs)) this.checkNew(job);
    this.checkedJobs = jobs.length;

    // Promise 2: a workflow that waits holds nothing. And one that does not wait is not stuck.
    expect(running.length > 0).toBe(status === 'in_progress' || (status === 'failed' && state.taking));
    expect(running.length).toBeLessThanOrEqual(LIMITS.tasksAtOnce);
    expect(new Set(running.map(taskIndexOf)).size).toBe(running.length);
    expect(Math.max(0, ...this.conflicts.values())).toBeLessThanOrEqual(1);
    if (status === 'completed') {
      // Promise 9.
      const { tree } = state.result;
      expect([this.passedTests.has(tree), this.approvedAsWhole.has(tree)]).toEqual([true, true]);
      expect(this.contents.get(tree).size).toBe(this.plan.tasks.length);
    }
  }

  checkNew({ assignment }) {
    const { kind, task_index, tree, commits, taken } = assignment;
    // Promise 2.
    if (kind !== 'plan') expect(this.planApproved).toBe(true);
    if (kind === 'develop') {
      const earlier = Array.from({ length: task_index }, (_, index) => index + 1);
      const needed = this.plan.tasks[task_index].depends_on ?? earlier;
      expect(needed.filter((task) => !this.contents.get(tree).has(task))).toEqual([]);
    }
    if (kind === 'deliver' && !taken && this.workflow.state.objections.length === 0) {
      const added = commits.map((commit) => [...this.contents.get(commit.tree)].toSorted());
      expect(added).toEqual(
        this.plan.tasks.map((_, last) => Array.from({ length: last + 1 }, (_, index) => index + 1)),
      );
    }
  }

  /** With willing people and able agents from here on. */
  finish() {
    const REMEDIES = {
      awaiting_approval: 'approve',
      awaiting_answer: 'answer',
      awaiting_second_approval: 'allow',
      paused: 'continue',
      failed: 'resume',
    };
    for (let pick = 0; pick < MOST_MOVES_TO_FINISH; pick++) {
      const { state, running } = this.workflow;
      if (['completed', 'cancelled'].includes(state.stage)) return;
      this.move({ act: running.length > 0 ? 'succeed' : REMEDIES[state.stage], pick });
    }
  }
}

it('keeps promises 2 and 9 whatever happens, and can always be brought to its end', async () => {
  const seen = new Set();
  await fc.assert(
    fc.property(plans, moves, (plan, all) => {
      const world = new World(plan);
      all.forEach((move) => world.move(move));
      world.finish();
      expect(world.workflow.state.stage).toMatch(/completed|cancelled/);
      for (const { event_type } of world.workflow.events) seen.add(event_type);
    }),
    RUNS,
  );
  const rare = [
    'task_conflicted',
    'task_failed',
    'work_taken',
    'workflow_paused',
    'protected_change_rejected',
  ];
  expect(rare.filter((type) => !seen.has(type))).toEqual([]);
}, 120_000);

it('keeps promise 11: after a cancel no job is left, and nothing that comes late has any effect', async () => {
  const late = [
    play.developed('late'),
    play.tested(0),
    play.verdict(true),
    play.merged('late'),
    play.delivered,
    play.jobFailed(),
    play.asked,
  ];
  await fc.assert(
    fc.property(plans, moves, fc.nat(60), (plan, all, length) => {
      const world = new World(plan);
      all.slice(0, length).forEach((move) => world.move(move));
      const { workflow } = world;
      const { running, state } = workflow;
      const isOver = ['delivering', 'completed', 'failed', 'cancelled'].includes(state.stage);
      expect(workflow.offer(play.cancel) !== null).toBe(isOver);
      if (isOver) return;

      const cancelled = structuredClone([workflow.state, workflow.jobs]);
      expect(workflow.jobs.filter(({ status }) => ['running', 'waiting'].includes(status))).toEqual([]);
      for (const job of running) for (const report of late) workflow.offer(report, job);
      for (const command of COMMANDS) world.command(command);
      expect([workflow.state, workflow.jobs]).toEqual(cancelled);
    }),
    { ...RUNS, numRuns: 150 },
  );
}, 120_000);

it('runs a plan in which each task names the one before it exactly as one that names none', async () => {
  const played = (plan, all) => {
    const world = new World(plan);
    all.forEach((move) => world.move(move));
    const { events, jobs } = world.workflow;
    return JSON.stringify([events, jobs], (key, value) => (key === 'depends_on' ? undefined : value));
  };
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 4 }), moves, (length, all) => {
      const chain = Array.from({ length }, (_, index) => (index > 0 ? [index] : []));
      const inTurn = played(play.planWith(...chain.map(() => undefined)), all);
      expect(played(play.planWith(...chain), all)).toBe(inTurn);
      expect(inTurn).not.toMatch(/"lacks"|"merge"/);
    }),
    { ...RUNS, numRuns: 30 },
  );
}, 120_000);
