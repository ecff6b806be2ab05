import {
  AmeliaError,
  type ArtifactLabel,
  type ArtifactReceipt,
  type CallBounds,
  type CallPermit,
  type Checkpoint,
  type EgressRefusal,
  type EventDraft,
  type JobHost,
  type JobResult,
  type JobSpec,
  type JournalAppend,
  type RunnerPage,
  type KnowledgeQuestion,
  type KnowledgeResult,
  LIMITS,
  type MeterReading,
  type ModelRetry,
  preparedPartOf,
  type RecordAnswer,
  type RecordQuestion,
  shownPart,
  withoutFullOutput,
  type Steering,
  type SubscriptionUse,
} from '@amelia/contracts';
import {
  type Artifacts,
  type Briefings,
  type Checkpoints,
  type Events,
  type Journal,
  type JournalGaps,
  leaseLost,
  type Leases,
  type Messages,
  type Titles,
  type Workflows,
} from '@amelia/store';
import type { JobKnowledge } from '../knowledge/job-knowledge.ts';
import { persistently } from '../persistently.ts';
import { type JobRecords, subjectIdOf } from '../record/job-records.ts';
import type { GoogleTokens } from '../vertex/google-tokens.ts';
import { type AgentWork, servesAgent } from './agent-work.ts';
import { Allowance } from './allowance.ts';
import { JobLedger, type LedgerStores } from './job-ledger.ts';
import type { JobPreparation } from './job-preparation.ts';
import { egressRefused, modelRetrying, stepEvents } from './step-events.ts';
import { titleOf } from './title-of.ts';
import { Watchers } from './watchers.ts';

/** The part of a job's spec that is the same for each of its runners. */
export type FixedSpec = Omit<
  JobSpec,
  'pack_ids' | 'checkpoint' | 'crashed_runners' | 'steering' | 'prepared'
>;

interface Stores extends LedgerStores {
  journal: Journal;
  gaps: JournalGaps;
  checkpoints: Checkpoints;
  artifacts: Artifacts;
  preparation: JobPreparation | null;
  briefings: Briefings;
  leases: Leases;
  events: Events;
  workflows: Workflows;
  messages: Messages;
  titles: Titles;
  /** Null unless one of the job's models is on Vertex AI. */
  googleTokens: GoogleTokens | null;
  knowledge: JobKnowledge;
  records: JobRecords;
}

/** Stores what one job's sandbox reports, under the job's lease, and trusts none of it further. */
export class StoredJobHost implements JobHost {
  /** Replies and tool results so far, which tell a runner that got somewhere from one that did not. */
  stepsStored = 0;
  crashedRunners = 0;
  /** A runner's first act is to ask for its spec. */
  onRunnerUp: () => void = () => {};
  readonly ledger: JobLedger;
  readonly #allowance: Allowance;
  readonly #watchers: Watchers;
  readonly #result = Promise.withResolvers<JobResult>();
  #offeredPacks: string[] | undefined;
  #refusals = 0;
  #retries = 0;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly stores: Stores,
    private readonly work: AgentWork,
    private readonly fixedSpec: FixedSpec,
    private journalLength: number,
  ) {
    this.ledger = new JobLedger(stores, work, fixedSpec.model);
    this.#allowance = new Allowance(fixedSpec.max_steps);
    this.#watchers = new Watchers(stores.events, work.job);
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
      const pack_ids = (this.#offeredPacks = await this.#packIds());
      const checkpoint = await this.stores.checkpoints.latest(jobId);
      const steering = await this.#meantForAgent(await this.stores.messages.steering(runId));
      const prepared = await this.stores.preparation?.standing(this.journalLength);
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
    return this.#read(async () => {
      if (from >= this.journalLength) return [];
      const page = await this.stores.gaps.readAround(this.work.lease.jobId, from);
      return page.map((item) => (item.type === 'gap' ? item : withoutFullOutput(item)));
    });
  }

  pack(id: string): Promise<Uint8Array> {
    return this.#inTurn(async () => {
      if (this.fixedSpec.skills?.some((skill) => 'pack_id' in skill && skill.pack_id === id))
        return this.stores.briefings.skillPack(id);
      const part = preparedPartOf(id);
      if (part !== null && this.stores.preparation) return this.stores.preparation.part(part);
      // An adopted runner had its spec from another worker.
      this.#offeredPacks ??= await this.#packIds();
      if (!this.#offeredPacks.includes(id)) throw new AmeliaError('NOT_FOUND', 'This job has no such pack.');
      return this.stores.checkpoints.pack(id);
    });
  }

  async append(batch: JournalAppend): Promise<Steering | null> {
    const { lease, job } = this.work;
    const events = stepEvents(job, batch.entries);
    this.#spend(batch.entries.length + events.length, JSON.stringify(batch).length);
    const steering = await this.#inTurn(async () => {
      const end = batch.at + batch.entries.length;
      if (end <= this.journalLength) return this.stores.messages.steering(lease.runId);
      if (batch.at !== this.journalLength) throw this.#outOfStep(batch.at);

      if (batch.gaps) await this.stores.gaps.save(lease, batch.gaps);
      const wishes = await this.#store(batch, events);
      this.journalLength = end;
      if (events.length > 0) this.#watchers.eventStored();
      else this.#watchers.journalGrew();
      this.stepsStored += batch.entries.filter(
        ({ type }) => type === 'reply' || type === 'tool_result',
      ).length;
      return wishes;
    });
    return this.#meantForAgent(steering);
  }

  async checkpoint(checkpoint: Checkpoint, pack: Uint8Array | null): Promise<void> {
    this.#spend(1, pack?.length ?? 0);
    return this.#inTurn(() => {
      if (checkpoint.journal_length > this.journalLength) throw this.#outOfStep(checkpoint.journal_length);
      return this.stores.checkpoints.save(this.work.lease, checkpoint, pack);
    });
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
    this.#watchers.text(text, this.journalLength, agentId);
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

  async #store(batch: JournalAppend, events: EventDraft[]): Promise<Steering | null> {
    const { journal, messages, workflows } = this.stores;
    const { lease } = this.work;
    const [first] = batch.entries;
    const title =
      batch.at === 0 && first?.type === 'naming' && this.work.assignment.kind === 'work' && titleOf(first);
    const checks = batch.entries.find((entry) => entry.type === 'checks');
    if (batch.entries.some((entry) => entry.type === 'notice' && entry.message))
      await messages.deliver(lease, batch, events);
    else if (title) await this.stores.titles.give(lease, batch, title);
    else if (checks) await workflows.reportChecks(lease, batch, checks.results.map(shownPart));
    else return journal.append(lease, batch, events);
    return messages.steering(lease.runId);
  }

  /** A run that looks into another has that one's files. */
  async #packIds(): Promise<string[]> {
    const { checkpoints } = this.stores;
    const { run, job, assignment } = this.work;
    const tree = 'tree' in assignment && assignment.tree;
    const subjectId = subjectIdOf(run);
    const inherited = subjectId && tree ? await checkpoints.packIdsOfTree(subjectId, tree) : [];
    return [...inherited, ...(await checkpoints.packIdsToResume(run.id, job.id))];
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

  #outOfStep(position: number): AmeliaError {
    return new AmeliaError(
      'VALIDATION_ERROR',
      `The journal has ${this.journalLength} entries, not ${position}.`,
    );
  }
}
