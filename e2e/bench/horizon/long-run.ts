import {
  bash,
  say,
  type Script,
  type ScriptedReply,
  type Turn,
  workflowScript,
} from '@amelia/scripted-model';
import { residentMegabytes } from '../support/memory.ts';
import { succeeded } from '../../support/api.ts';
import type { Installation } from '../../support/installation.ts';
import { Run } from '../../support/run.ts';

export const WINDOW_TOKENS = 32_000;
/** How many steps each figure for a step is the median of. */
const SAMPLED_STEPS = 21;
const FILES = 20;

export interface Sample {
  runnerMegabytes: number;
  /** From the step before. */
  stepMs: number;
}

/** An autonomous run whose every step rewrites a file and prints 2 KB. It goes as far as it is told, and is paused there. */
export class LongRun {
  compactions = 0;
  readonly #amelia: Installation;
  readonly #runnerPids = new Set<number>();
  #run: Run | undefined;
  #step = -1;

  constructor(amelia: Installation) {
    this.#amelia = amelia;
  }

  /** With one runner throughout. Resolves to samples of the steps up to each of `marks`, the last of which is the end. */
  async start(marks: readonly number[]): Promise<Sample[][]> {
    const samples = marks.map((): Sample[] => []);
    let lastAt = performance.now();
    const paused = this.#pauseAt(Math.max(...marks), (turn) => {
      const stepMs = performance.now() - lastAt;
      const pid = runnerPidIn(turn);
      if (pid) this.#runnerPids.add(pid);
      const mark = marks.findIndex((step) => turn.step <= step && turn.step > step - SAMPLED_STEPS);
      samples[mark]?.push({ runnerMegabytes: residentMegabytes(pid), stepMs });
      lastAt = performance.now();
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
      // The stand-in would otherwise keep every request.
      this.#amelia.model.calls.length = 0;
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
  const result = request.messages.findLast((message) => message.role === 'tool');
  return Number(/^runner (\d+)/.exec(result?.content ?? '')?.[1]) || undefined;
}
