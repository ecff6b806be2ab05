import { addAbortListener } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  AmeliaError,
  type FromSidecar,
  fromSidecarSchema,
  type FromWorker,
  type Handover,
  type HostCall,
  type JobHost,
  messageOf,
} from '@amelia/contracts';
import type { WebSocket } from 'ws';
import { Channel, CLOSE_CODES } from './channel.ts';
import { type Lane, LANES } from './lanes.ts';
import { Pace } from './pace.ts';

const SETTLING_MS = 3_000;

export type LinkEnding = { kind: 'dropped' | 'superseded' } | { kind: 'broken'; fault: string };

/** A worker's connection to one sidecar. */
export class SidecarLink {
  /** Why the pod may run no agent, or null if it may. Rejects if the connection ends before it is known. */
  readonly problem: Promise<string | null>;
  readonly #channel: Channel<FromSidecar, FromWorker>;
  readonly #busy = new Set<Lane>();
  readonly #pace = new Pace();
  /** An answer's size is known once it is sent, so the next call pays for it. */
  #unpacedBytes = 0;

  /** The signal drops the connection, and the sidecar keeps its calls for the next worker. */
  constructor(socket: WebSocket, signal: AbortSignal) {
    this.#channel = new Channel(socket, fromSidecarSchema);
    const dropping = addAbortListener(signal, () => this.#channel.drop());
    void this.#channel.closed.then(() => dropping[Symbol.dispose]());
    this.problem = new Promise((resolve, reject) => {
      this.#channel.onMessage = (message) => message.type === 'greeting' && resolve(message.problem);
      socket.on('error', reject);
      void this.#channel.closed.then(({ fault }) => reject(new Error(fault ?? 'the sidecar hung up')));
    });
  }

  /** Hands the job over, and answers the sidecar's calls until the connection ends. */
  async serve(handover: Handover, host: JobHost): Promise<LinkEnding> {
    this.#channel.onMessage = (message, bytes, frameBytes) => {
      if (message.type !== 'call') return;
      const lane = LANES[message.call.method];
      if (this.#busy.has(lane)) return this.#channel.refuse('it did not wait for an answer');
      this.#busy.add(lane);
      void this.#answer(message.id, lane, frameBytes, () => perform(host, message.call, bytes));
    };
    this.#channel.send({ type: 'handover', handover });
    const { code, fault } = await this.#channel.closed;
    if (fault) return { kind: 'broken', fault };
    return { kind: code === CLOSE_CODES.superseded ? 'superseded' : 'dropped' };
  }

  /** Ends the job, and waits a moment for the calls that this aborts to be settled. */
  async end(): Promise<void> {
    this.#channel.send({ type: 'end' });
    await Promise.race([this.#channel.closed, sleep(SETTLING_MS, null, { ref: false })]);
    this.#channel.drop();
  }

  async #answer(id: number, lane: Lane, frameBytes: number, work: () => unknown): Promise<void> {
    let answer: FromWorker;
    let pack: Uint8Array | undefined;
    try {
      const value = await work();
      if (value instanceof Uint8Array) pack = value;
      answer = { type: 'answer', id, value: pack ? null : value };
    } catch (error) {
      const code = error instanceof AmeliaError ? error.code : 'INTERNAL_ERROR';
      answer = { type: 'failure', id, code, message: messageOf(error) };
    }
    const delayMs = this.#pace.delayMs(frameBytes + this.#unpacedBytes, performance.now());
    this.#unpacedBytes = 0;
    if (delayMs > 0) await sleep(delayMs);
    this.#busy.delete(lane);
    this.#unpacedBytes += this.#channel.send(answer, pack);
  }
}

function perform(host: JobHost, call: HostCall, bytes: Buffer): unknown {
  switch (call.method) {
    case 'spec':
      return host.spec();
    case 'journal':
      return host.journal(call.from);
    case 'pack':
      return host.pack(call.pack_id);
    case 'append':
      return host.append(call.batch);
    case 'checkpoint':
      return host.checkpoint(call.checkpoint, bytes.length > 0 ? bytes : null);
    case 'keep_artifact':
      return host.keepArtifact(call.label, bytes);
    case 'keep_prepared':
      return host.keepPrepared(call.part, bytes);
    case 'finish':
      return host.finish(call.result);
    case 'open_call':
      return host.openCall(call.call_id, call.estimate, call.bounds);
    case 'settle_call':
      return host.settleCall(call.call_id, call.reading);
    case 'vertex_token':
      return host.vertexToken();
    case 'search_knowledge':
      return host.searchKnowledge(call.question);
    case 'read_record':
      return host.readRecord(call.question);
    case 'live':
      return host.live(call.text, call.agent_id);
    case 'refused':
      return host.refused(call.refusal);
    case 'retrying':
      return host.retrying(call.retry);
  }
}
