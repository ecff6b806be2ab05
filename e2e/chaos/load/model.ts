import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ModelRequest, roleOf, type ScriptedReply, turnOf } from '@amelia/scripted-model';
import { issueOf } from '../../cluster-tests/support/cluster-workflow.ts';
import { MODEL_KEY } from '../../support/installation.ts';
import type { CallRecord } from './evidence/logs.ts';
import { FROM_THE_SHELL } from './probes.ts';
import { repliesIn } from './replies.ts';
import type { Site } from './sites/site.ts';
import type { Story } from './stories.ts';

const FEWEST_INPUT_TOKENS = 1_000;
/**
 * A reply that has waited so long for its blow is broken off, and asked for again. Held longer, it would be cut by a
 * draining gateway or given up for its silence, and the log would not say why.
 */
const LONGEST_HOLD_MS = 60_000;

/** The first request for a step. */
export interface Cue {
  story: Story;
  role: string;
  task: number;
  round: number;
  step: number;
}

type Notes = Pick<CallRecord, 'at' | 'abortedAt' | 'reply' | 'broken'>;

/** Plays every story, and keeps the model's own log. A reply waits for `onCue`. */
export class Model {
  readonly #site: Site;
  readonly #notes = new Map<ModelRequest, Notes>();
  /** By step. A request that is repeated waits as long as the first. */
  readonly #waits = new Map<string, Promise<void>>();

  constructor(site: Site, stories: Map<string, Story>, onCue: (cue: Cue) => Promise<void>) {
    this.#site = site;
    site.model.script = async (request) => {
      const notes: Notes = { at: Date.now(), abortedAt: null, reply: null, broken: false };
      const serial = this.#notes.set(request, notes).size;
      request.signal.addEventListener('abort', () => (notes.abortedAt = Date.now()));
      const story = stories.get(issueOf(request) ?? '');
      if (!story) throw new Error('this call is of no workflow');

      const { task, round, step } = turnOf(request);
      const role = roleOf(request);
      const name = `${story.issue} ${role} ${round} ${step}`;
      const isCue = !isFromShell(request) && !this.#waits.has(name);
      if (isCue) this.#waits.set(name, onCue({ story, role, task, round, step }));

      const scripted = isFromShell(request) ? {} : await repliesIn(story, serial, site)(request);
      // The text names the call in the journal, and the count of tokens names it in the ledger.
      const text = `Reply ${serial}. ${scripted.text ?? ''}`.trim();

      notes.reply = {
        text,
        calls: (scripted.calls ?? []).map((call) => `${call.name} ${JSON.stringify(call.arguments)}`),
      };

      const isOverdue = !isFromShell(request) && (await outlastsHold(this.#waits.get(name)));
      const fault: ScriptedReply['fault'] = isOverdue
        ? { kind: 'stream_error' }
        : faultIn(story, request, isCue && round === 1);
      notes.broken = !request.signal.aborted && fault !== undefined && fault.kind !== 'silence';
      return { ...scripted, text, fault, usage: { input_tokens: FEWEST_INPUT_TOKENS + serial } };
    };
  }

  log(): CallRecord[] {
    return this.#site.model.calls.map(({ request, receivedAt, repliedAt, usage }) => ({
      issue: issueOf(request) ?? '',
      role: isFromShell(request) ? 'shell' : roleOf(request),
      model: request.model,
      hasRealKey: [request.headers.authorization, request.headers['x-api-key']].join().includes(MODEL_KEY),
      systemDigest: hash('sha256', request.system),
      tools: request.tools,
      messages: request.messages,
      usage,
      ended: repliedAt !== null,
      // The server refused it, before any script.
      ...(this.#notes.get(request) ?? {
        at: performance.timeOrigin + receivedAt,
        abortedAt: null,
        reply: null,
        broken: false,
      }),
    }));
  }
}

function faultIn(
  { cancel, brokenStream }: Story,
  request: ModelRequest,
  isFirst: boolean,
): ScriptedReply['fault'] {
  if (roleOf(request) !== 'developer' || turnOf(request).step !== 1) return undefined;
  if (cancel === 'in a call') return { kind: 'silence' };
  return (isFirst && brokenStream) || undefined;
}

function outlastsHold(wait = Promise.resolve()): Promise<boolean> {
  return Promise.race([wait.then(() => false), sleep(LONGEST_HOLD_MS, true, { ref: false })]);
}

function isFromShell(request: ModelRequest): boolean {
  return turnOf(request).prompt.endsWith(FROM_THE_SHELL);
}
