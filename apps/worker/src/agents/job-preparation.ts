import { hash } from 'node:crypto';
import { AmeliaError, LIMITS, type PreparedStanding, startingFilesOf, VERSION } from '@amelia/contracts';
import type { PreparedCheckouts } from '@amelia/store';
import type { AgentWork } from './agent-work.ts';

/** One job's way to its run's prepared checkout. The worker stores the parts, and never looks into them. */
export class JobPreparation {
  private constructor(
    private readonly store: PreparedCheckouts,
    private readonly work: AgentWork,
    private readonly key: string,
  ) {}

  /** Null with no setup command: the clone is then a local copy, or is made while the model thinks. */
  static of(store: PreparedCheckouts, work: AgentWork, defaultImage?: string): JobPreparation | null {
    const { profile, base_commit } = work.run;
    const { setup_command, sandbox, confine, image } = profile;
    const setsUpWorkflow = ['plan', 'develop', 'review'].includes(work.assignment.kind);
    if (!profile.reuse_setup || !setup_command || !setsUpWorkflow) return null;
    const madeFrom = [VERSION, base_commit, setup_command, sandbox, confine, image ?? defaultImage];
    return new JobPreparation(store, work, hash('sha256', JSON.stringify(madeFrom)));
  }

  async standing(journalLength: number): Promise<PreparedStanding> {
    if (await this.store.use(this.work.run.id, this.key)) return 'stored';
    return this.#startsFromBase && journalLength === 0 ? 'wanted' : 'missing';
  }

  async part(number: number): Promise<Uint8Array> {
    const content = await this.store.part(this.work.run.id, this.key, number);
    if (!content) throw new AmeliaError('NOT_FOUND', 'The prepared checkout has no such part.');
    return content;
  }

  async keep(number: number, content: Uint8Array): Promise<boolean> {
    if (!this.#startsFromBase || content.length > LIMITS.preparedPartBytes) return false;
    // No job waits out an outage or a full disk for a cache.
    return this.store.keep(this.work.lease, this.key, number, content).catch(() => false);
  }

  get #startsFromBase(): boolean {
    const { tree, head_tree } = startingFilesOf(this.work.assignment);
    return tree === null && head_tree === null;
  }
}
