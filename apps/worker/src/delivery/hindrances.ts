import { Checkpoints, type Lease, originOf, Repositories, type Run } from '@amelia/store';
import type { Delivery, Report } from '@amelia/workflow';
import type { Changes } from '@amelia/workspace';
import { Injectable } from '@nestjs/common';
import { WorkerOptions } from '../worker-options.ts';
import type { Parcel } from './delivery-work.ts';

/** What keeps work from being pushed as it is, each as the report that its run takes. */
@Injectable()
export class Hindrances {
  constructor(
    private readonly repositories: Repositories,
    private readonly checkpoints: Checkpoints,
    private readonly options: WorkerOptions,
  ) {}

  /** Null if the commits touch no protected path, or a person has allowed them to. */
  async held(run: Run, { allowed }: Delivery, { changes, content, tree }: Parcel): Promise<Report | null> {
    if (allowed) return null;
    const { protected_paths } = await this.repositories.rulesFor(run.repository);
    const touch = await changes.protectedPaths(
      content.commits.map((commit) => commit.tree),
      protected_paths,
    );
    return touch && { type: 'held', ...touch, tree };
  }

  /** Moves a round's `work` onto `commit`, which people have put at the tip of the pull request's branch. */
  async overtaken(run: Run, lease: Lease, changes: Changes, work: string, commit: string): Promise<Report> {
    const url = await this.options.bases.ensure(originOf(run), commit);
    const { tree, conflicts, pack } = await changes.moveOnto({ url, commit }, work);
    await this.checkpoints.saveMoved(lease, commit, tree, pack);
    return { type: 'overtaken', commit, tree, conflicts };
  }
}
