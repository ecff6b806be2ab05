import { rm } from 'node:fs/promises';
import { AmeliaError, type ChangedFile } from '@amelia/contracts';
import { explain } from '../git/git.ts';
import { importPacks, type Packs } from '../git/packs.ts';
import { createRepository, fetchBase, type Source } from '../git/private-repository.ts';
import type { Remote } from '../remote/remote.ts';
import { temporaryPathBeside } from '../source/base-cache.ts';
import {
  type BranchContent,
  type BranchDelivery,
  deliverBranch,
  type DeliveredBranch,
  makeCommits,
} from './branch.ts';
import { changedFiles, type Comparison } from './changed-files.ts';
import { type MergedWork, mergeWork, type WorkMerge } from './merge.ts';
import { type MovedWork, moveOnto } from './move.ts';
import { type Patch, patchAgainstBase } from './patch.ts';
import { findProtectedPaths, type ProtectedTouch } from './protected-paths.ts';
import { extendBranch, pushBranch } from './push.ts';
import { packTrees } from './scratch.ts';
import { type Layer, type Stacked, stackLayers } from './stack.ts';
import { deliverToWorktree, type WorktreeDelivery } from './worktree.ts';

export interface StoredChanges {
  /** As `BaseCache` gave it. */
  readonly baseUrl: string;
  readonly commit: string;
  readonly packs: Packs;
}

/** Any delivery may be repeated after a crash at any point. None runs anything from the repository. */
export interface Changes {
  /** Against the base. Unless truncated, it is fit for `git apply`, binary files included. */
  diff(tree: string, maxBytes: number): Promise<Patch>;
  files(comparison: Comparison): Promise<ChangedFile[]>;
  /** Those that commits with these trees would touch. A pattern is one of git's globs, from the root. */
  protectedPaths(trees: readonly string[], patterns: readonly string[]): Promise<ProtectedTouch | null>;
  /** The same change on another base, whose URL is as `BaseCache` gave it. */
  moveOnto(base: Source, tree: string): Promise<MovedWork>;
  merge(merge: WorkMerge): Promise<MergedWork>;
  /** Merges work that was done side by side, in order. A conflict stays in the files. */
  stack<Work extends Layer>(layers: readonly Work[]): Promise<Stacked<Work>[]>;
  /** For another run on the same base to start from. Null if it is over the limit. */
  pack(trees: readonly string[], maxBytes: number): Promise<Uint8Array | null>;
  /** The one that every delivery of this content ends in. */
  lastCommit(content: BranchContent): Promise<string>;
  /** Adds a branch, and touches no file, index, HEAD or existing ref. */
  deliverBranch(delivery: BranchDelivery): Promise<DeliveredBranch>;
  /** Adds a branch on a git server, and moves none that is there. */
  pushBranch(remote: Remote, content: BranchContent): Promise<DeliveredBranch>;
  /** Adds to a branch on a git server, unless someone else has moved it from the base. */
  extendBranch(remote: Remote, content: BranchContent): Promise<{ overtakenBy: string | null }>;
  /** Leaves the change as uncommitted edits, merged with the user's own. On a conflict it writes nothing. */
  deliverToWorktree(delivery: WorktreeDelivery): Promise<void>;
}

export async function withChanges<T>(
  { baseUrl, commit, packs }: StoredChanges,
  use: (changes: Changes) => Promise<T>,
): Promise<T> {
  const directory = temporaryPathBeside(baseUrl);
  try {
    const git = await createRepository(directory, commit);
    const scratch = { git, directory, base: { url: baseUrl, commit } };
    await fetchBase(git, scratch.base, 1).catch(explain(baseUnavailable));
    await importPacks(git, commit, packs);
    return await use({
      diff: (tree, maxBytes) => patchAgainstBase(scratch, tree, maxBytes),
      files: (comparison) => changedFiles(scratch, comparison),
      protectedPaths: (trees, patterns) => findProtectedPaths(scratch, trees, patterns),
      moveOnto: (base, tree) => moveOnto(scratch, base, tree),
      merge: (merge) => mergeWork(scratch, merge),
      stack: (layers) => stackLayers(scratch, layers),
      pack: (trees, maxBytes) => packTrees(scratch, trees, maxBytes),
      lastCommit: (content) => makeCommits(scratch, content),
      deliverBranch: (delivery) => deliverBranch(scratch, delivery),
      pushBranch: (remote, content) => pushBranch(scratch, remote, content),
      extendBranch: (remote, content) => extendBranch(scratch, remote, content),
      deliverToWorktree: (delivery) => deliverToWorktree(scratch, delivery),
    });
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

function baseUnavailable(reason: string): AmeliaError {
  return new AmeliaError('UNAVAILABLE', `The base commit cannot be fetched (${reason}). Try again.`);
}
