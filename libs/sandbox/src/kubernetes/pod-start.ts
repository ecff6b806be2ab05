import { setTimeout as sleep } from 'node:timers/promises';
import {
  describeObstacle,
  isFinal,
  isLackOfRoom,
  type Obstacle,
  Obstructed,
  StartFailure,
} from './obstacles.ts';

const RETRY_MS = 1_000;

export interface PodStartOptions {
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal;
  /** Hears once of each kind of obstacle. */
  onWaiting(message: string): void;
  /** Called again and again while other pods are in the way. */
  makeRoom(): void;
  /** For when the time is up and no obstacle is known. */
  lookForObstacle(): Promise<Obstacle | null>;
}

/** The one time limit on being admitted, scheduled, pulled and started, and the reason to give when it is up. */
export class PodStart {
  readonly #options: PodStartOptions;
  readonly #outcome = Promise.withResolvers<never>();
  readonly #timer: NodeJS.Timeout;
  readonly #nudges: NodeJS.Timeout;
  readonly #told = new Set<string>();
  #obstacle: Obstacle | null = null;

  /** Rejects with a `StartFailure`, or never settles. */
  readonly failed = this.#outcome.promise;

  constructor(options: PodStartOptions) {
    this.#options = options;
    this.#timer = setTimeout(() => void this.#giveUp(), options.timeoutSeconds * 1_000);
    this.#nudges = setInterval(() => {
      if (this.#obstacle && isLackOfRoom(this.#obstacle)) options.makeRoom();
    }, RETRY_MS);
    options.signal.addEventListener('abort', () => this.done());
  }

  note(obstacle: Obstacle | null): void {
    // A back-off says only that the pull failed. The error before it says why.
    if (obstacle?.reason === 'ImagePullBackOff' && this.#obstacle?.reason === 'ErrImagePull') return;
    this.#obstacle = obstacle;
    if (!obstacle || this.#told.has(obstacle.reason)) return;
    this.#told.add(obstacle.reason);
    if (isFinal(obstacle)) return this.#outcome.reject(new StartFailure('The pod cannot start', obstacle));
    this.#options.onWaiting(
      `Waiting up to ${this.#options.timeoutSeconds} s for a pod (${describeObstacle(obstacle)})`,
    );
  }

  /** Tries until `request` meets no obstacle, or the signal aborts. */
  async persist<T>(request: () => Promise<T>): Promise<T> {
    const { signal } = this.#options;
    for (;;) {
      signal.throwIfAborted();
      try {
        return await request();
      } catch (error) {
        if (!(error instanceof Obstructed)) throw error;
        this.note(error.obstacle);
        await sleep(RETRY_MS, null, { signal });
      }
    }
  }

  done(): void {
    clearTimeout(this.#timer);
    clearInterval(this.#nudges);
  }

  async #giveUp(): Promise<void> {
    const obstacle = this.#obstacle ?? (await this.#options.lookForObstacle().catch(() => null));
    const summary = `The pod did not start within ${this.#options.timeoutSeconds} s`;
    this.#outcome.reject(new StartFailure(summary, obstacle));
  }
}
