import { errorFields, type Log } from './log.ts';

/** Work that runs at once or after `firstAfterMs`, then on a timer and when woken, never twice at the same time. */
export class Routine {
  #wake = Promise.withResolvers<void>();
  #stopped = false;
  #failing = false;
  readonly #timers: NodeJS.Timeout[] = [];
  readonly #running: Promise<void>;

  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly log: Log,
    private readonly work: () => Promise<void>,
    { firstAfterMs = 0 }: { firstAfterMs?: number } = {},
  ) {
    this.#running = this.#run(firstAfterMs);
  }

  wake(): void {
    this.#wake.resolve();
  }

  /** A run that begins sooner, for another reason, counts. */
  wakeWithin(ms: number): void {
    this.#timers.push(setTimeout(() => this.wake(), ms));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.wake();
    await this.#running;
  }

  async #run(firstAfterMs: number): Promise<void> {
    if (firstAfterMs > 0) await this.#rest(firstAfterMs);
    while (!this.#stopped) {
      this.#wake = Promise.withResolvers();
      try {
        await this.work();
        this.#failing = false;
      } catch (error) {
        // An outage is worth one line, not one for every try.
        if (!this.#failing) this.log.warn(errorFields(error), `${this.name} failed, and will be tried again`);
        this.#failing = true;
      }
      await this.#rest(this.intervalMs);
    }
  }

  async #rest(ms: number): Promise<void> {
    this.wakeWithin(ms);
    await this.#wake.promise;
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
  }
}
