import { EventEmitter, once } from 'node:events';
import type { WorkflowEvent } from '@amelia/contracts';
import { type ModelRequest, roleOf, type Script, type ScriptedRole, turnOf } from '@amelia/scripted-model';
import type { Beacons } from './beacons.ts';

/** From one landmark to the next. */
const PATIENCE_MS = 60_000;

const REQUEST_PHASES: Partial<Record<ScriptedRole, string>> = {
  architect: 'planning',
  developer: 'streaming',
  reviewer: 'reviewing',
  evaluator: 'evaluating',
};

/**
 * The landmarks that a workflow has passed. Each is named `phase: detail`, the same in every run,
 * and is passed again when its work is repeated.
 */
export class Progress {
  /** How often each was passed, in the order of the first times. */
  readonly passes = new Map<string, number>();
  readonly #beacons: Beacons;
  readonly #changes = new EventEmitter();
  readonly #ended = new AbortController();
  readonly #eventCounts = new Map<string, number>();
  #watching = Promise.resolve();

  constructor(beacons: Beacons) {
    this.#beacons = beacons;
  }

  pass(landmark: string): void {
    this.passes.set(landmark, (this.passes.get(landmark) ?? 0) + 1);
    this.#changes.emit('pass');
  }

  async reaches(landmark: string, times = 1): Promise<void> {
    while ((this.passes.get(landmark) ?? 0) < times) {
      const signal = AbortSignal.any([this.#ended.signal, AbortSignal.timeout(PATIENCE_MS)]);
      await once(this.#changes, 'pass', { signal }).catch(() => {
        const furthest = [...this.passes.keys()].at(-1);
        throw new Error(
          `The workflow got to "${furthest}", and not to "${landmark}": ${(signal.reason as Error).message}`,
        );
      });
    }
  }

  /** Keeps model replies and beacons waiting during `work`, so that the workflow cannot outrun the next moment. */
  async holding<T>(work: () => Promise<T>): Promise<T> {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#watching = promise;
    this.#beacons.hold();
    try {
      return await work();
    } finally {
      this.#beacons.release();
      resolve();
    }
  }

  observing(script: Script): Script {
    return async (request) => {
      await this.#watching;
      this.pass(landmarkOf(request));
      return script(request);
    };
  }

  hear({ event_type, data, message }: WorkflowEvent): void {
    if (event_type === 'workflow_completed') this.pass('completed: the end');
    if (event_type === 'workflow_failed' || event_type === 'workflow_completed')
      this.#ended.abort(new Error(message));
    if (event_type === 'approval_required') this.pass('waiting: approval is asked for');
    if (event_type === 'approval_granted') this.pass('approved: approval is stored');
    if (event_type === 'tool_call' && data.tool === 'edit_file') this.#passNext('tools: batch');
    if (event_type !== 'stage_changed') return;
    if (data.stage === 'delivering') this.pass('delivering: the job is queued');
    if (data.stage === 'testing' || data.stage === 'reviewing') this.#passNext(`handover: to ${data.stage}`);
  }

  #passNext(series: string): void {
    const count = (this.#eventCounts.get(series) ?? 0) + 1;
    this.#eventCounts.set(series, count);
    this.pass(`${series} ${count}`);
  }
}

/** A request that is repeated has the same landmark. */
export function landmarkOf(request: ModelRequest): string {
  const role = roleOf(request);
  const { task, round, step } = turnOf(request);
  const job = role === 'architect' ? '' : `task ${task} round ${round} `;
  return `${REQUEST_PHASES[role] ?? role}: ${job}request ${step + 1}`;
}
