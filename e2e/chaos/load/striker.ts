import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../support/eventually.ts';
import type { BlowRecord } from './evidence/logs.ts';
import type { Witness } from './evidence/witness.ts';
import type { Cue } from './model.ts';
import type { Harm, Site } from './sites/site.ts';
import { bearsBlows, type PlannedBlow } from './stories.ts';

type Timing = Pick<PlannedBlow, 'kind' | 'afterMs'>;

const VICTIM_PATIENCE_MS = 5 * 60_000;

/** Deals the planned blows, and notes whom each hit and for how long. */
export class Striker {
  readonly log: BlowRecord[] = [];
  readonly #site: Site;
  readonly #witness: Witness;
  readonly #onError: (error: unknown) => void;
  /** By part: the end of the last blow that is due. */
  readonly #turns = new Map<string, Promise<void>>();
  /** The kinds whose victim had gone. They fall on the next call. */
  readonly #missed: string[] = [];

  constructor(site: Site, witness: Witness, onError: (error: unknown) => void) {
    this.#site = site;
    this.#witness = witness;
    this.#onError = onError;
  }

  /** Resolves when the reply may go out. */
  async dealAt(cue: Cue): Promise<void> {
    const { story, role, round, step } = cue;
    if (!bearsBlows(story) || role === 'architect') return;
    const due = round === 1 ? story.blows.filter((blow) => blow.role === role && blow.step === step) : [];
    const owed = this.#missed.splice(0).map((kind) => ({ kind, afterMs: null }));
    const isInFlight = ({ afterMs }: Timing): boolean => afterMs === null;
    for (const blow of [...owed, ...due.filter(isInFlight)]) await this.#deal(cue, blow);
    await Promise.all(due.filter((blow) => !isInFlight(blow)).map((blow) => this.#deal(cue, blow)));
  }

  async calm(): Promise<void> {
    await Promise.all(this.#turns.values());
  }

  #deal({ story: { issue }, task, role }: Cue, { kind, afterMs }: Timing): Promise<void> {
    const blow = this.#site.blows[kind];
    if (!blow) throw new Error(`There is no blow "${kind}"`);
    const reply = Promise.withResolvers<void>();
    const strike = async (): Promise<[from: number, harm: Harm] | null> => {
      const aim = await this.#witness.aimAt(issue, task, role);
      if (afterMs !== null) {
        reply.resolve();
        await sleep(afterMs);
      }
      const from = Date.now();
      const harm = await blow.strike(aim);
      return harm && [from, harm];
    };
    const takeTurn = async (): Promise<void> => {
      // Another blow may have taken the victim. A job whose reply is held back is sure to get a new one.
      const hit = await (afterMs === null
        ? eventually(`a victim for "${kind}"`, strike, VICTIM_PATIENCE_MS)
        : strike());
      reply.resolve();
      if (!hit) return void this.#missed.push(kind);
      const [from, { victims, over }] = hit;
      await over;
      this.log.push({ kind, issue, victims, from, until: Date.now() });
    };
    const earlier = this.#turns.get(blow.part) ?? Promise.resolve();
    this.#turns.set(blow.part, earlier.then(takeTurn).catch(this.#onError).finally(reply.resolve));
    return reply.promise;
  }
}
