import { AmeliaError, preparedPartOf, type Skill, startingFilesOf } from '@amelia/contracts';
import type { Briefings, Checkpoints } from '@amelia/store';
import { subjectIdOf } from '../record/job-records.ts';
import type { AgentWork } from './agent-work.ts';
import type { JobPreparation } from './job-preparation.ts';

export interface PackStores {
  checkpoints: Checkpoints;
  briefings: Briefings;
  preparation: JobPreparation | null;
}

/** What one job's runner may fetch: its git packs, its skills and its run's prepared checkout, and nobody else's. */
export class JobPacks {
  #offered: string[] | undefined;

  constructor(
    private readonly stores: PackStores,
    private readonly work: AgentWork,
    private readonly skills: readonly Skill[] = [],
  ) {}

  /** The ids of the git packs that a new runner needs. A run that looks into another has that one's files. */
  async offer(): Promise<string[]> {
    const { checkpoints } = this.stores;
    const { run, job, assignment } = this.work;
    const { tree } = startingFilesOf(assignment);
    const subjectId = subjectIdOf(run);
    const inherited = subjectId && tree ? await checkpoints.packIdsOfTree(subjectId, tree) : [];
    this.#offered = [...inherited, ...(await checkpoints.packIdsToResume(run.id, job.id))];
    return this.#offered;
  }

  async content(id: string): Promise<Uint8Array> {
    const { checkpoints, briefings, preparation } = this.stores;
    if (this.skills.some((skill) => 'pack_id' in skill && skill.pack_id === id))
      return briefings.skillPack(id);
    const part = preparedPartOf(id);
    if (part !== null && preparation) return preparation.part(part);
    // An adopted runner had its spec from another worker.
    const offered = this.#offered ?? (await this.offer());
    if (!offered.includes(id)) throw new AmeliaError('NOT_FOUND', 'This job has no such pack.');
    return checkpoints.pack(id);
  }
}
