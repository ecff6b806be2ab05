import {
  bash,
  say,
  type Script,
  type ScriptedReply,
  type Turn,
  workflowScript,
} from '@amelia/scripted-model';
import { lastOutputIn } from '../support/agent.ts';
import { timeMs } from '../support/figures.ts';
import { GapClock } from '../support/gap-clock.ts';
import { residentMegabytes } from '../support/memory.ts';
import { succeeded } from '../../support/api.ts';
import type { Installation } from '../../support/installation.ts';
import { Run } from '../../support/run.ts';

export const WINDOW_TOKENS = 32_000;
const MEMORY_STEPS = 21;
const FILES = 20;

export interface Samples {
  /** In the steps up to a mark. */
  runnerMegabytes: number[];
  /** In the steps after it, since reading the memory would give a checkpoint time to finish. */
  gapsMs: number[];
}

/** An autonomous run whose every step rewrites a file and prints 2 KB. It goes as far as it is told, and is paused there. */
export class LongRun {
  compactions = 0;
  readonly #amelia: Installation;
  readonly #runnerPids = new Set<number>();
  readonly #clock: GapClock;
  #gapMs = NaN;
  #run: Run | undefined;
  #step = -1;

  constructor(amelia: Installation) {
    this.#amelia = amelia;
    this.#clock = new GapClock(amelia.model);
  }

  /** With one runner throughout. Resolves to the samples around each of `marks`. */
  async start(marks: readonly number[], gapSteps: number): Promise<Samples[]> {
    const samples = marks.map((): Samples => ({ runnerMegabytes: [], gapsMs: [] }));
    const paused = this.#pauseAt(Math.max(...marks) + gapSteps, (turn) => {
      const pid = runnerPidIn(turn);
      if (pid) this.#runnerPids.add(pid);
      const within = (from: number, to: number): Samples | undefined =>
        samples[marks.findIndex((mark) => turn.step > mark + from && turn.step <= mark + to)];
      within(-MEMORY_STEPS, 0)?.runnerMegabytes.push(residentMegabytes(pid));
      within(0, gapSteps)?.gapsMs.push(this.#gapMs);
    });
    this.#run = await Run.start(this.#amelia.api, {
      kind: 'agent',
      task: 'Keep going',
      report: false,
      worktree_path: this.#amelia.repository().path,
      profile: await this.#amelia.profile({ context_window: WINDOW_TOKENS }),
    });
    await paused;
    if (this.#runnerPids.size !== 1) throw new Error('The runner was replaced, so its memory says nothing.');
    return samples;
  }

  /** The time from `continue` until the model is asked for the next step. */
  async resumeMs(): Promise<number> {
    let askedAt = NaN;
    const paused = this.#pauseAt(this.#step + 1, () => (askedAt = performance.now()));
    const startedAt = performance.now();
    succeeded(await this.#started.act('continue'));
    await paused;
    return askedAt - startedAt;
  }

  /** The time that the API takes to give the run's diff. */
  diffMs(): Promise<number> {
    return timeMs(async () => {
      const patch = succeeded(await this.#amelia.api.get(`/runs/${this.#started.id}/diff`));
      if (!JSON.stringify(patch).includes(`of step ${this.#step}`))
        throw new Error('The diff lacks the last step.');
    });
  }

  get #started(): Run {
    if (!this.#run) throw new Error('The run has not been started.');
    return this.#run;
  }

  async #pauseAt(lastStep: number, onStep: (turn: Turn) => void): Promise<void> {
    const reached = Promise.withResolvers<void>();
    this.#amelia.model.script = this.#script(async (turn) => {
      if (turn.step !== ++this.#step)
        reached.reject(new Error(`Step ${turn.step} came in place of ${this.#step}.`));
      onStep(turn);
      if (turn.step < lastStep) return;
      succeeded(await this.#started.act('pause'));
      reached.resolve();
    });
    const watch = setInterval(() => void this.#requireAlive().catch(reached.reject), 5_000);
    await reached.promise.finally(() => clearInterval(watch));
    await this.#started.reaches('paused');
  }

  async #requireAlive(): Promise<void> {
    const { completed_at, failure_reason } = await this.#started.detail();
    if (completed_at) throw new Error(`The run ended at step ${this.#step}. ${failure_reason}`);
  }

  #script(onStep: (turn: Turn) => Promise<void>): Script {
    const script = workflowScript({ developer: (turn) => onStep(turn).then(() => stepAt(turn.step)) });
    return (request) => {
      this.#gapMs = this.#clock.gapMs();
      if (request.toolChoice === 'none') this.compactions++;
      return script(request);
    };
  }
}

function stepAt(step: number): ScriptedReply {
  // The shell's parent is the runner.
  const command = `echo runner $PPID; seq -f 'line %g of step ${step}' 100 | tee file-${step % FILES}.txt`;
  return { ...say(`This is step ${step}.`), ...bash(command) };
}

function runnerPidIn({ request }: Turn): number | undefined {
  return Number(/^runner (\d+)/.exec(lastOutputIn(request))?.[1]) || undefined;
}
