import { setTimeout as sleep } from 'node:timers/promises';
import type { BlowRecord } from './evidence/logs.ts';
import type { Witness } from './evidence/witness.ts';
import type { Site } from './sites/site.ts';
import type { PlannedBlow } from './stories.ts';

/** Deals the planned blows, and notes whom each hit and for how long. */
export class Striker {
  readonly log: BlowRecord[] = [];
  readonly #site: Site;
  readonly #witness: Witness;
  readonly #onError: (error: unknown) => void;
  /** By part: the end of the last blow that is due. */
  readonly #turns = new Map<string, Promise<void>>();

  constructor(site: Site, witness: Witness, onError: (error: unknown) => void) {
    this.#site = site;
    this.#witness = witness;
    this.#onError = onError;
  }

  /** Resolves when the reply that it waited for may go out. */
  deal(issue: string, { kind, afterMs }: PlannedBlow): Promise<void> {
    const blow = this.#site.blows[kind];
    if (!blow) throw new Error(`There is no blow "${kind}"`);
    const reply = Promise.withResolvers<void>();
    const strike = async (): Promise<void> => {
      const aim = await this.#witness.aimAt(issue);
      if (afterMs !== null) {
        reply.resolve();
        await sleep(afterMs);
      }
      const from = Date.now();
      const harm = await blow.strike(aim);
      reply.resolve();
      await harm?.over;
      if (harm) this.log.push({ kind, issue, victims: harm.victims, from, until: Date.now() });
    };
    const earlier = this.#turns.get(blow.part) ?? Promise.resolve();
    this.#turns.set(blow.part, earlier.then(strike).catch(this.#onError).finally(reply.resolve));
    return reply.promise;
  }

  async calm(): Promise<void> {
    await Promise.all(this.#turns.values());
  }
}
