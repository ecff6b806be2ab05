import {
  AmeliaError,
  type ArtifactLabel,
  type ArtifactReceipt,
  type CallBounds,
  type CallPermit,
  type Checkpoint,
  type EgressRefusal,
  type JobHost,
  type JobResult,
  type JobSpec,
  type JournalAppend,
  type KnowledgeQuestion,
  type KnowledgeResult,
  LIMITS,
  type MeterReading,
  type ModelRetry,
  type RecordAnswer,
  type RecordQuestion,
  type RunnerPage,
  type Steering,
  type SubscriptionUse,
} from '@amelia/contracts';
import { type Artifacts, leaseLost, type Leases } from '@amelia/store';
import type { JobKnowledge } from '../knowledge/job-knowledge.ts';
import { persistently } from '../persistently.ts';
import type { JobRecords } from '../record/job-records.ts';
import type { GoogleTokens } from '../vertex/google-tokens.ts';
import { type AgentWork, servesAgent } from './agent-work.ts';
import { Allowance } from './allowance.ts';
import { JobJournal, type JournalStores } from './job-journal.ts';
import { JobLedger, type LedgerStores } from './job-ledger.ts';
import { JobPacks, type PackStores } from './job-packs.ts';
import { egressRefused, modelRetrying, stepEvents } from './step-events.ts';

/** The part of a job's spec that is the same for each of its runners. */
export type FixedSpec = Omit<
  JobSpec,
  'pack_ids' | 'checkpoint' | 'crashed_runners' | 'steering' | 'prepared'
>;

interface Stores extends JournalStores, LedgerStores, PackStores {
  artifacts: Artifacts;
  leases: Leases;
  /** Null unless one of the job's models is on Vertex AI. */
  googleTokens: GoogleTokens | null;
  knowledge: JobKnowledge;
  records: JobRecords;
}

/** Stores what one job's sandbox reports, under the job's lease, and trusts none of it further. */
export class StoredJobHost implements JobHost {
  crashedRunners = 0;
  /** A runner's first act is to ask for its spec. */
  onRunnerUp: () => void = () => {};
  readonly ledger: JobLedger;
  readonly #allowance: Allowance;
  readonly #journal: JobJournal;
  readonly #packs: JobPacks;
  readonly #result = Promise.withResolvers<JobResult>();
  #refusals = 0;
  #retries = 0;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly stores: Stores,
    private readonly work: AgentWork,
    private readonly fixedSpec: FixedSpec,
    journalLength: number,
  ) {
    this.ledger = new JobLedger(stores, work, fixedSpec.model);
    this.#allowance = new Allowance(fixedSpec.max_steps);
    this.#journal = new JobJournal(stores, work, journalLength);
    this.#packs = new JobPacks(stores, work, fixedSpec.skills);
  }

  get stepsStored(): number {
    return this.#journal.stepsStored;
  }

  get source(): JobSpec['source'] {
    return this.fixedSpec.source;
  }

  get result(): Promise<JobResult> {
    return this.#result.promise;
  }

  get folder(): string | undefined {
    return this.fixedSpec.in_place;
  }

  get usesLogin(): boolean {
    return Boolean(this.fixedSpec.cli?.login);
  }

  spec(): Promise<JobSpec> {
    const { runId, jobId } = this.work.lease;
    this.onRunnerUp();
    this.onRunnerUp = () => {};
    return this.#read(async () => {
      const [pack_ids, checkpoint, steering, prepared] = await Promise.all([
        this.#packs.offer(),
        this.stores.checkpoints.latest(jobId),
        this.stores.messages.steering(runId).then((wishes) => this.#meantForAgent(wishes)),
        this.stores.preparation?.standing(this.#journal.length),
      ]);
      return {
        ...this.fixedSpec,
        pack_ids,
        checkpoint,
        steering,
        prepared,
        crashed_runners: this.crashedRunners,
      };
    });
  }

  journal(from: number): Promise<RunnerPage> {
    return this.#read(() => this.#journal.page(from));
  }

  pack(id: string): Promise<Uint8Array> {
    return this.#inTurn(() => this.#packs.content(id));
  }

  async append(batch: JournalAppend): Promise<Steering | null> {
    const events = stepEvents(this.work.job, batch.entries);
    this.#spend(batch.entries.length + events.length, JSON.stringify(batch).length);
    return this.#meantForAgent(await this.#inTurn(() => this.#journal.append(batch, events)));
  }

  async checkpoint(checkpoint: Checkpoint, pack: Uint8Array | null): Promise<void> {
    this.#spend(1, pack?.length ?? 0);
    return this.#inTurn(() => this.#journal.checkpoint(checkpoint, pack));
  }

  async keepArtifact(label: ArtifactLabel, content: Uint8Array): Promise<ArtifactReceipt> {
    if (this.fixedSpec.assignment.kind !== 'work')
      throw new AmeliaError('VALIDATION_ERROR', 'This job keeps no artifacts.');
    // The store bounds their bytes, and one that is replaced takes no more room.
    this.#spend(1, 0);
    return this.#inTurn(() => this.stores.artifacts.keep(this.work.lease, label, content));
  }

  async keepPrepared(part: number, content: Uint8Array): Promise<boolean> {
    // The parts' numbers and size bound their bytes.
    this.#spend(1, 0);
    return this.#inTurn(async () => (await this.stores.preparation?.keep(part, content)) ?? false);
  }

  live(text: string, agentId?: string): void {
    this.#journal.live(text, agentId);
  }

  refused(refusal: EgressRefusal): void {
    const { job, lease } = this.work;
    this.stores.metrics.hostRefused(refusal);
    if (++this.#refusals > LIMITS.refusalEvents) return;
    this.#inTurn(() => this.stores.events.add(lease, egressRefused(job, refusal))).catch(() => {});
  }

  retrying(retry: ModelRetry): void {
    const { job, lease } = this.work;
    if (++this.#retries > LIMITS.retryEvents) return;
    this.#inTurn(() => this.stores.events.add(lease, modelRetrying(job, retry))).catch(() => {});
  }

  /** If the worker dies before it reports this, the next runner finds the same result in the journal. */
  finish(result: JobResult): Promise<void> {
    return this.#inTurn(() => Promise.resolve(this.#result.resolve(result)));
  }

  async vertexToken(): Promise<string> {
    this.work.signal.throwIfAborted();
    if (this.stores.googleTokens) return this.stores.googleTokens.current();
    throw new AmeliaError('VALIDATION_ERROR', 'This job has no model on Vertex AI.');
  }

  async searchKnowledge(question: KnowledgeQuestion): Promise<KnowledgeResult> {
    const { signal } = this.work;
    signal.throwIfAborted();
    // An adopted runner may have had the tool from a time when there were documents.
    if (!this.fixedSpec.knowledge) return { mode: 'hybrid', notice: null, hits: [] };
    this.#spend(1, 0);
    return persistently(signal, () => this.stores.knowledge.search(this.work, question));
  }

  async readRecord(question: RecordQuestion): Promise<RecordAnswer> {
    this.#spend(1, 0);
    return this.#inTurn(() => this.stores.records.answer(this.work, question));
  }

  async openCall(callId: string, estimate: MeterReading, bounds?: CallBounds): Promise<CallPermit> {
    this.work.signal.throwIfAborted();
    if (this.usesLogin) {
      return {
        outcome: 'refused',
        reason: "This job runs on a person's login, and has no model behind the proxy.",
      };
    }
    // A call is asked for once without its bounds, and with them for as long as it waits.
    if (!bounds) this.#spend(1, 0);
    return this.ledger.open(callId, estimate, bounds);
  }

  settleCall(callId: string, reading: MeterReading): Promise<void> {
    return this.ledger.settle(callId, reading);
  }

  async usedSubscription(use: SubscriptionUse): Promise<void> {
    if (!this.usesLogin) throw new AmeliaError('VALIDATION_ERROR', 'This job has no subscription.');
    this.#spend(1, 0);
    await this.ledger.addSubscriptionUse(use);
  }

  async #meantForAgent(steering: Steering | null): Promise<Steering | null> {
    const { assignment, lease, signal } = this.work;
    if (!steering?.messages.length) return steering;
    if (servesAgent(this.work)) return { ...steering, messages: [] };
    if (!('task_index' in assignment)) return steering;
    const messages = await persistently(signal, () =>
      this.stores.messages.forTask(lease.runId, assignment.task_index, steering.messages),
    );
    return { ...steering, messages };
  }

  #spend(rows: number, bytes: number): void {
    const excess = this.#allowance.spend(rows, bytes);
    if (!excess) return;
    this.#result.resolve({ outcome: 'failed', reason: excess.message });
    throw excess;
  }

  /** A worker that has lost the job knows only its past, and must not start a runner from there. */
  #read<T>(read: () => Promise<T>): Promise<T> {
    const { jobId, fence } = this.work.lease;
    return this.#inTurn(async () => {
      const value = await read();
      if (!(await this.stores.leases.isHeld(jobId, fence))) throw leaseLost();
      return value;
    });
  }

  /** One at a time, so that a new runner reads only after its dead predecessor's last write. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turn.then(() => {
      this.work.signal.throwIfAborted();
      return persistently(this.work.signal, work);
    });
    this.#turn = done.catch(() => {});
    return done;
  }
}
