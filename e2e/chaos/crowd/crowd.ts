import { setTimeout as sleep } from 'node:timers/promises';
import {
  AWAIT_EVENT,
  type JournalEntry,
  type WorkflowEvent,
  type WorkResult,
  workResultSchema,
} from '@amelia/contracts';
import {
  agentNameOf,
  awaitEvent,
  type ModelRequest,
  type Script,
  type ScriptedReply,
} from '@amelia/scripted-model';
import { eventually } from '../../support/eventually.ts';
import type { Run } from '../../support/run.ts';
import { draw } from '../seeded.ts';
import { PARTS } from './parts.ts';

const MOVES = [...PARTS.values()].flat().length;
const SPREAD_MS = 250;
const PATIENCE_MS = 240_000;

export const REQUEST = { kind: 'agent', task: 'Pass the word around', report: false } as const;

export interface CrowdHit {
  move: number;
  delayMs: number;
  what: string;
  /** How many calls the model had got by then. */
  callsBefore: number;
  /** The agents that made a model call again because of it. */
  repeats: string[];
}

/** All that one run of the twenty agents left to be seen. */
export interface CrowdTrial {
  hits: CrowdHit[];
  result: WorkResult;
  counter: string;
  journal: JournalEntry[];
  events: WorkflowEvent[];
  /** By agent: the messages and reports in its last request. */
  heard: Map<string, string[]>;
  /** The calls that were made again with no blow to answer for them. */
  strayRepeats: string[];
  modelCalls: number;
  ledgerCalls: number | undefined;
  estimatedCalls: number | undefined;
}

/** Plays the twenty agents, and holds them up at each seeded moment until its blow has fallen. */
export class Crowd {
  readonly #moments: Pick<CrowdHit, 'move' | 'delayMs'>[];
  readonly #hits: CrowdHit[] = [];
  readonly #requests: ModelRequest[] = [];
  readonly #movesMade = new Set<unknown>();

  constructor(seed: string, blows: number) {
    // One in each equal stretch of the run, and all before its last move.
    const stretch = (MOVES - 1) / blows;
    this.#moments = Array.from({ length: blows }, (_, index) => ({
      move: 1 + Math.ceil(index * stretch) + Math.floor(draw(seed, `move ${index}`) * Math.floor(stretch)),
      delayMs: Math.floor(draw(seed, `delay ${index}`) * SPREAD_MS),
    }));
  }

  /** It decides from the request alone, so a call repeated after a crash gets the same answer. */
  readonly script: Script = async (request): Promise<ScriptedReply> => {
    this.#requests.push(request);
    const made = request.messages.filter(
      (one) => one.role === 'assistant' && one.calls[0]?.name !== AWAIT_EVENT,
    );
    const move = PARTS.get(agentNameOf(request))?.[made.length];
    if (!move) throw new Error(`${agentNameOf(request)} has no move left`);
    if (!move.after.every((text) => heardIn(request).includes(text))) return awaitEvent();

    while (!this.#movesMade.has(move) && this.#isBlowDue()) await sleep(20, null, { ref: false });
    if (!request.signal.aborted) this.#movesMade.add(move);
    return move.reply;
  };

  /** `blow` resolves, to what it did, once its victim is gone. `readFile` reads a file of the delivered branch. */
  async play(
    run: Run,
    blow: (index: number) => Promise<string>,
    readFile: (branch: string, path: string) => string,
  ): Promise<CrowdTrial> {
    for (const [index, moment] of this.#moments.entries()) {
      await eventually(`move ${moment.move}`, () => this.#isBlowDue(), PATIENCE_MS);
      await sleep(moment.delayMs);
      const callsBefore = this.#requests.length;
      this.#hits.push({ ...moment, callsBefore, what: await blow(index), repeats: [] });
    }
    const detail = await run.reaches('completed', PATIENCE_MS);
    const result = workResultSchema.parse(detail.result);
    return {
      hits: this.#hits,
      result,
      counter: readFile(result.delivery?.branch ?? '', 'counter'),
      journal: (await run.record()).flatMap(({ entries }) => entries),
      events: await run.events(),
      heard: new Map(this.#requests.map((request) => [agentNameOf(request), heardIn(request)])),
      strayRepeats: this.#blameRepeats(),
      modelCalls: this.#requests.length,
      ledgerCalls: detail.token_usage?.calls,
      estimatedCalls: detail.token_usage?.estimated_calls,
    };
  }

  #isBlowDue(): boolean {
    return this.#movesMade.size >= (this.#moments[this.#hits.length]?.move ?? Infinity);
  }

  /** A blow answers for one repeat of each agent, and only of the call that this agent made last. Returns the rest. */
  #blameRepeats(): string[] {
    const latest = new Map<string, { step: number; index: number }>();
    return this.#requests.flatMap((request, index) => {
      const agent = agentNameOf(request);
      const step = request.messages.filter(({ role }) => role === 'assistant').length;
      const before = latest.get(agent);
      latest.set(agent, { step, index });
      if (!before || step > before.step) return [];
      const cause = this.#hits.find(
        ({ callsBefore, repeats }, n) =>
          callsBefore <= index &&
          before.index < (this.#hits[n + 1]?.callsBefore ?? Infinity) &&
          !repeats.includes(agent),
      );
      cause?.repeats.push(agent);
      return cause && step === before.step ? [] : `step ${step + 1} of ${agent}`;
    });
  }
}

function heardIn({ messages }: ModelRequest): string[] {
  return messages.flatMap((message) => (message.role === 'user' && message.text.match(/^\[.+\]$/gm)) || []);
}
