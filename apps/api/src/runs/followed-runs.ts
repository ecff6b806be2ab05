import {
  AmeliaError,
  type CreateRun,
  type Following,
  isLongRun,
  LIMITS,
  type NextRun,
  repositoryKey,
} from '@amelia/contracts';
import {
  type AnyRun,
  earlierOf,
  folderOf,
  Inquests,
  Messages,
  type NewDirectRun,
  originOf,
  Records,
  Runs,
} from '@amelia/store';
import type { Changes } from '@amelia/workspace';
import { Injectable } from '@nestjs/common';
import { WorkReader } from '../record/work-reader.ts';
import { accountOf } from './earlier-account.ts';
import type { Origin } from './origins.ts';

/** What a follow-up takes over. It is a copy, so it outlives the earlier run's record. */
export interface Legacy extends Pick<NewDirectRun, 'base' | 'files' | 'made_from'> {
  earlier: Following['earlier'];
  warnings: string[];
}

/** The request for a run that follows this one, where that worked. */
export function requestToFollow(run: AnyRun, { profile, ...choices }: NextRun): CreateRun {
  requireFollowable(run);
  const { id, worktree_path, repository, base_branch, profile_name } = run;
  const where = { worktree_path, repository, base_branch };
  return { kind: 'agent', ...choices, ...where, follows: id, profile: profile ?? profile_name };
}

/** Reads what a run that has ended leaves to the next. */
@Injectable()
export class FollowedRuns {
  constructor(
    private readonly runs: Runs,
    private readonly records: Records,
    private readonly work: WorkReader,
    private readonly messages: Messages,
    private readonly inquests: Inquests,
  ) {}

  async legacyOf(id: string, origin: Origin): Promise<Legacy> {
    const run = await this.runs.get(id);
    requireFollowable(run);
    requireSameOrigin(run, origin);
    const { base } = run.state;
    if (!base)
      throw refusal(run, 'This run never began, so there is nothing to go on with. Start a new one.');

    const handedDown = earlierOf(run)?.in_worktree;
    const files =
      (await this.work.withWorkSoFar(
        run,
        (changes, tree) => packed(run, changes, tree),
        handedDown ? [handedDown] : [],
      )) ?? undefined;
    const in_worktree = workInWorktree(run, files?.tree ?? null);
    // Only now, since a record that was removed meanwhile would look like a run that changed nothing.
    await this.records.requireKept(run.id);

    const latest = await this.inquests.latestReport(run.id);
    const result = latest && !latest.outdated ? latest.run.state.result : null;
    const account = accountOf(
      run,
      await this.messages.ofRun(run.id),
      result?.kind === 'report' ? result : null,
    );
    const isBeingWritten = latest && !latest.run.completed_at;
    const warnings = isBeingWritten
      ? ["The earlier run's report is not ready, so the agent goes without it."]
      : [];
    return { base, files, made_from: run.id, earlier: { ...account, in_worktree }, warnings };
  }
}

async function packed(
  run: AnyRun,
  changes: Changes,
  tree: string,
): Promise<{ tree: string; pack: Uint8Array }> {
  const pack = await changes.pack([tree, workInWorktree(run, tree) ?? tree], LIMITS.checkpointBytes);
  if (pack) return { tree, pack };
  const limit = `${LIMITS.checkpointBytes / 2 ** 20} MiB`;
  throw refusal(
    run,
    `This run's work is over the ${limit} that a follow-up can take over. Start a new run on its branch.`,
  );
}

function requireFollowable(run: AnyRun): void {
  if (run.kind !== 'workflow' && !isLongRun(run))
    throw refusal(
      run,
      `A run of the kind ${run.kind} leaves no work to go on with. Name an autonomous run, a chat or a workflow.`,
    );
  if (folderOf(run))
    throw refusal(
      run,
      'This run worked in place, so its files are in its folder. Go on there with: amelia headless run',
    );
  if (run.stage === 'idle')
    throw refusal(run, `This chat has not ended. Go on in it, or first end it with: amelia finish ${run.id}`);
  if (!run.completed_at)
    throw refusal(
      run,
      `This run has not ended. Wait for its end, or tell it more with: amelia steer "MESSAGE" ${run.id}`,
    );
}

/** Rights and rules go by the new run's origin, and files from elsewhere would escape theirs. */
function requireSameOrigin(run: AnyRun, { columns: { repository, worktree_path } }: Origin): void {
  if (run.repository_key === (repository && repositoryKey(repository)) && run.worktree_path === worktree_path)
    return;
  throw new AmeliaError(
    'VALIDATION_ERROR',
    `A follow-up works where the earlier run did, which is ${originOf(run)}.`,
  );
}

/** The last files that this run, or one before it, delivered as uncommitted edits. */
function workInWorktree(run: AnyRun, tree: string | null): string | null {
  if (run.status === 'completed' && !run.repository && run.profile.deliver === 'worktree') return tree;
  return earlierOf(run)?.in_worktree ?? null;
}

function refusal({ id, status }: AnyRun, message: string): AmeliaError {
  return new AmeliaError('INVALID_STATE', message, { workflow_id: id, status });
}
