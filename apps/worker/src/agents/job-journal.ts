import {
  AmeliaError,
  type Checkpoint,
  type EventDraft,
  type JournalAppend,
  type RunnerPage,
  shownPart,
  type Steering,
  withoutFullOutput,
} from '@amelia/contracts';
import type { Checkpoints, Events, Journal, JournalGaps, Messages, Titles, Workflows } from '@amelia/store';
import type { AgentWork } from './agent-work.ts';
import { titleOf } from './title-of.ts';
import { Watchers } from './watchers.ts';

export interface JournalStores {
  journal: Journal;
  gaps: JournalGaps;
  checkpoints: Checkpoints;
  events: Events;
  workflows: Workflows;
  messages: Messages;
  titles: Titles;
}

/** Keeps one job's entries and checkpoints in step, and tells its watchers. It takes one read or write at a time. */
export class JobJournal {
  /** Replies and tool results so far, which tell a runner that got somewhere from one that did not. */
  stepsStored = 0;
  readonly #watchers: Watchers;
  #length: number;

  constructor(
    private readonly stores: JournalStores,
    private readonly work: AgentWork,
    length: number,
  ) {
    this.#watchers = new Watchers(stores.events, work.job);
    this.#length = length;
  }

  get length(): number {
    return this.#length;
  }

  async page(from: number): Promise<RunnerPage> {
    if (from >= this.#length) return [];
    const page = await this.stores.gaps.readAround(this.work.lease.jobId, from);
    return page.map((item) => (item.type === 'gap' ? item : withoutFullOutput(item)));
  }

  /** A repeat changes nothing. Resolves to what people want of the run, whichever of its jobs that is for. */
  async append(batch: JournalAppend, events: EventDraft[]): Promise<Steering | null> {
    const { lease } = this.work;
    const end = batch.at + batch.entries.length;
    if (end <= this.#length) return this.stores.messages.steering(lease.runId);
    if (batch.at !== this.#length) throw this.#outOfStep(batch.at);

    if (batch.gaps) await this.stores.gaps.save(lease, batch.gaps);
    const steering = await this.#store(batch, events);
    this.#length = end;
    if (events.length > 0) this.#watchers.eventStored();
    else this.#watchers.journalGrew();
    this.stepsStored += batch.entries.filter(({ type }) => type === 'reply' || type === 'tool_result').length;
    return steering;
  }

  async checkpoint(checkpoint: Checkpoint, pack: Uint8Array | null): Promise<void> {
    if (checkpoint.journal_length > this.#length) throw this.#outOfStep(checkpoint.journal_length);
    await this.stores.checkpoints.save(this.work.lease, checkpoint, pack);
  }

  /** Text of the reply that will be the next entry. */
  live(text: string, agentId?: string): void {
    this.#watchers.text(text, this.#length, agentId);
  }

  /** A message, a title or the checks change more than the journal, and share a transaction with it. */
  async #store(batch: JournalAppend, events: EventDraft[]): Promise<Steering | null> {
    const { journal, messages, titles, workflows } = this.stores;
    const { lease, assignment } = this.work;
    const [first] = batch.entries;
    const title = batch.at === 0 && first?.type === 'naming' && assignment.kind === 'work' && titleOf(first);
    const checks = batch.entries.find((entry) => entry.type === 'checks');
    if (batch.entries.some((entry) => entry.type === 'notice' && entry.message))
      await messages.deliver(lease, batch, events);
    else if (title) await titles.give(lease, batch, title);
    else if (checks) await workflows.reportChecks(lease, batch, checks.results.map(shownPart));
    else return journal.append(lease, batch, events);
    return messages.steering(lease.runId);
  }

  #outOfStep(position: number): AmeliaError {
    return new AmeliaError('VALIDATION_ERROR', `The journal has ${this.#length} entries, not ${position}.`);
  }
}
