import {
  AmeliaError,
  type ArtifactLabel,
  type ArtifactReceipt,
  artifactReceiptSchema,
  type CallBounds,
  type CallPermit,
  callPermitSchema,
  type Checkpoint,
  type EgressRefusal,
  type HostCall,
  type JobHost,
  type JobResult,
  type JobSpec,
  type JournalAppend,
  type RunnerPage,
  type KnowledgeQuestion,
  type KnowledgeResult,
  knowledgeResultSchema,
  type MeterReading,
  type ModelRetry,
  type RecordAnswer,
  recordAnswerSchema,
  type RecordQuestion,
  type Steering,
} from '@amelia/contracts';
import { type Lane, LANES } from './lanes.ts';
import type { Reply, WorkerLink } from './worker-link.ts';

type Answer = Extract<Reply, { type: 'answer' }>;

/** The journal gets the whole text, so streamed text is the first thing to be dropped. */
const NOTICE_BACKLOG = { live: 10, refused: 200, retrying: 200 };

/** The job's worker, whichever that is by now. A call waits while there is none, and is repeated to the next. */
export class RemoteHost implements JobHost {
  #worker: WorkerLink | null = null;
  #fence = 0;
  #ended = false;
  #changed = Promise.withResolvers<void>();
  #noticeBacklog = 0;
  readonly #lanes = new Map<Lane, Promise<unknown>>();

  /** Refuses a worker whose lease is older than one that has been here. */
  attach(worker: WorkerLink, fence: number): boolean {
    if (fence < this.#fence) {
      worker.close('superseded');
      return false;
    }
    this.#worker?.close('superseded');
    this.#worker = worker;
    this.#fence = fence;
    this.#wake();
    return true;
  }

  obeys(worker: WorkerLink): boolean {
    return worker === this.#worker;
  }

  /** From now on, no call waits for another worker. */
  end(): void {
    this.#ended = true;
    this.#wake();
  }

  /** Resolves when the calls made so far are over. */
  async drained(): Promise<void> {
    await Promise.all(this.#lanes.values());
  }

  // The runner checks these answers, so they pass through as they are.
  async spec(): Promise<JobSpec> {
    return (await this.#call({ method: 'spec' })).value as JobSpec;
  }

  async journal(from: number): Promise<RunnerPage> {
    return (await this.#call({ method: 'journal', from })).value as RunnerPage;
  }

  async pack(pack_id: string): Promise<Uint8Array> {
    return (await this.#call({ method: 'pack', pack_id })).bytes;
  }

  async append(batch: JournalAppend): Promise<Steering | null> {
    return ((await this.#call({ method: 'append', batch })).value ?? null) as Steering | null;
  }

  async checkpoint(checkpoint: Checkpoint, pack: Uint8Array | null): Promise<void> {
    await this.#call({ method: 'checkpoint', checkpoint }, pack ?? undefined);
  }

  async keepArtifact(label: ArtifactLabel, content: Uint8Array): Promise<ArtifactReceipt> {
    return artifactReceiptSchema.parse((await this.#call({ method: 'keep_artifact', label }, content)).value);
  }

  async keepPrepared(part: number, content: Uint8Array): Promise<boolean> {
    return (await this.#call({ method: 'keep_prepared', part }, content)).value === true;
  }

  async finish(result: JobResult): Promise<void> {
    await this.#call({ method: 'finish', result });
  }

  async openCall(call_id: string, estimate: MeterReading, bounds?: CallBounds): Promise<CallPermit> {
    const { value } = await this.#call({ method: 'open_call', call_id, estimate, bounds });
    return callPermitSchema.parse(value);
  }

  async settleCall(call_id: string, reading: MeterReading): Promise<void> {
    await this.#call({ method: 'settle_call', call_id, reading });
  }

  async vertexToken(): Promise<string> {
    return String((await this.#call({ method: 'vertex_token' })).value);
  }

  async searchKnowledge(question: KnowledgeQuestion): Promise<KnowledgeResult> {
    return knowledgeResultSchema.parse((await this.#call({ method: 'search_knowledge', question })).value);
  }

  async readRecord(question: RecordQuestion): Promise<RecordAnswer> {
    return recordAnswerSchema.parse((await this.#call({ method: 'read_record', question })).value);
  }

  live(text: string, agent_id?: string): void {
    this.#notify({ method: 'live', text, agent_id });
  }

  refused(refusal: EgressRefusal): void {
    this.#notify({ method: 'refused', refusal });
  }

  retrying(retry: ModelRetry): void {
    this.#notify({ method: 'retrying', retry });
  }

  #notify(call: Extract<HostCall, { method: keyof typeof NOTICE_BACKLOG }>): void {
    if (this.#noticeBacklog >= NOTICE_BACKLOG[call.method]) return;
    this.#noticeBacklog += 1;
    const sent = (): number => (this.#noticeBacklog -= 1);
    this.#call(call).then(sent, sent);
  }

  #call(call: HostCall, bytes?: Uint8Array): Promise<Answer> {
    const lane = LANES[call.method];
    const done = Promise.resolve(this.#lanes.get(lane)).then(() => this.#deliver(call, bytes));
    const over = (): void => {};
    this.#lanes.set(lane, done.then(over, over));
    return done;
  }

  async #deliver(call: HostCall, bytes?: Uint8Array): Promise<Answer> {
    for (let worker: WorkerLink | null = null; ;) {
      worker = await this.#workerAfter(worker);
      const reply = await worker.ask(call, bytes);
      if (reply?.type === 'answer') return reply;
      // FORBIDDEN says that this worker has lost the job. Whether the job is over is for the next one to say.
      if (reply && reply.code !== 'FORBIDDEN') throw new AmeliaError(reply.code, reply.message);
    }
  }

  async #workerAfter(tried: WorkerLink | null): Promise<WorkerLink> {
    while (!this.#worker || this.#worker === tried) {
      if (this.#ended) throw new AmeliaError('FORBIDDEN', 'The job is over.');
      await this.#changed.promise;
    }
    return this.#worker;
  }

  #wake(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }
}
