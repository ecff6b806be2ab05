import { mkdir, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Git, GitError } from '../git/git.ts';
import { importPacks, type Packs } from '../git/packs.ts';
import {
  BASE_REF,
  commitTree,
  createRepository,
  fetchBase,
  HISTORY_DEPTH,
  type Source,
} from '../git/private-repository.ts';
import { fetchRemoteBase } from '../remote/base.ts';
import { isRemote, Remote } from '../remote/remote.ts';
import { createAgentRepository } from './agent-repository.ts';
import { watchInPlace } from './in-place.ts';
import {
  changedEntries,
  type ChangedEntry,
  type ChangedFile,
  changedFiles,
  type ChangeSummary,
  patchOf,
  readFileAt,
  searchTree,
  summarizeChange,
} from './reading.ts';
import { type Snapshot, Snapshots, type SnapshotSetting } from './snapshots.ts';

/** What holds the base commit and its history, within a `storeDirectory`. A small history has no `shallow`. */
export const CLONE_FILES = ['objects/pack', 'shallow'];

export interface CheckoutRequest {
  /** An empty folder. */
  readonly root: string;
  readonly source: Source;
  readonly packs: Packs;
  /** The files of HEAD, or null for the base commit itself. */
  readonly headTree: string | null;
  /** The files on disk, or null for those of the base commit. */
  readonly tree: string | null;
  /** A user's folder to work in, in place of a copy. `source` is its snapshot, and `tree` how it was last seen. */
  readonly folder?: string;
  /** Puts the `CLONE_FILES` of an earlier checkout of this source into an empty repository. False if it cannot. */
  readonly restoreClone?: (gitDirectory: string) => Promise<boolean>;
}

/** An agent's copy of a repository. Calls of `setUp` and `snapshot` must not overlap. */
export interface Checkout {
  /** Present if it was handed out before its files were there. Fetches them, once. */
  readonly open?: () => Promise<unknown>;
  /** A git repository in which `git diff` shows the change so far. Only a source on a server is its remote. */
  readonly directory: string;
  /** The repository whose objects `directory` borrows. */
  readonly storeDirectory: string;
  /** What `action` creates or changes stays out of snapshots, unless it is changed further afterwards. */
  setUp<T>(action: () => Promise<T>): Promise<T>;
  /**
   * The files as they stand, but for ignored ones: `whole` if that is asked for and fits into one pack.
   * Throws `SnapshotRefused`, after which it may be tried again.
   */
  snapshot(wish?: { whole: boolean }): Promise<Snapshot>;
  /** From `headTree` to `tree`, as opened. */
  diff(maxChars: number): Promise<ChangeSummary>;
  /** From the base commit to `tree`, as opened. */
  changesSinceBase(): Promise<ChangedEntry[]>;
  /** Between two snapshots' trees. */
  changedFiles(fromTree: string, toTree: string): Promise<ChangedFile[]>;
  patchOf(fromTree: string, toTree: string, path: string, maxChars: number): Promise<string>;
  /** From an earlier commit to the base, or null if the history that was fetched does not reach it. */
  history(since: string, maxChars: number): Promise<ChangeSummary | null>;
  /** The lines of `tree` that match, as `git grep` shows them. */
  search(pattern: string, path: string | null, maxChars: number): Promise<string>;
  /** Of all the files in `tree`. */
  paths(): Promise<string[]>;
  /** The start of a file in `tree`. */
  readFile(path: string, maxChars: number): Promise<string | null>;
  /** The start of a file of the base commit, following symlinks that stay in the repository. */
  readBaseFile(path: string, maxChars: number): Promise<string | null>;
}

export function placesOf({ root, folder }: CheckoutRequest): { directory: string; storeDirectory: string } {
  return {
    directory: folder ?? resolve(root, 'repository'),
    // Out of the agent's way, so that nothing it does to its own `.git` changes a snapshot.
    storeDirectory: resolve(root, 'snapshots.git'),
  };
}

export async function openCheckout(request: CheckoutRequest): Promise<Checkout> {
  const { source, headTree, folder } = request;
  const { directory, storeDirectory } = placesOf(request);

  // In a pod the sidecar adds the credential.
  const remote = isRemote(source.url) ? new Remote(source.url) : null;
  const store =
    (await restoredStore(storeDirectory, request)) ?? (await fetchedStore(storeDirectory, source, remote));
  await importPacks(store, source.commit, request.packs);

  const baseTree = await store.text(['rev-parse', `${source.commit}^{tree}`]);
  const tree = request.tree ?? baseTree;
  const head = headTree
    ? await commitTree(store, {
        tree: headTree,
        parent: source.commit,
        message: 'Complete the earlier tasks',
        date: new Date(),
      })
    : source.commit;
  await store.run(['update-ref', '--no-deref', 'HEAD', head]);

  const files = store.with({ cwd: directory, variables: { GIT_WORK_TREE: directory } });
  const setting = { files, directory, storeDirectory, baseTree, headTree: headTree ?? baseTree, tree };
  const snapshots = await (folder ? watchInPlace(setting, source.url) : checkOut(setting, head, remote?.url));

  return {
    directory,
    storeDirectory,
    setUp: (action) => snapshots.leavingOut(action),
    snapshot: (wish) => snapshots.take(wish),
    diff: (maxChars) => summarizeChange(store, head, tree, maxChars),
    changesSinceBase: async () => (tree === baseTree ? [] : changedEntries(store, baseTree, tree)),
    changedFiles: (from, to) => changedFiles(store, from, to),
    patchOf: (from, to, path, maxChars) => patchOf(store, { from, to, path }, maxChars),
    history: async (since, maxChars) =>
      (await store.ask(['rev-parse', '--quiet', '--verify', `${since}^{commit}`])) === null
        ? null
        : summarizeChange(store, since, source.commit, maxChars),
    search: (pattern, path, maxChars) => searchTree(store, tree, { pattern, path }, maxChars),
    paths: async () =>
      (await store.run(['ls-tree', '-r', '-z', '--name-only', tree])).stdout
        .toString()
        .split('\0')
        .slice(0, -1),
    readFile: (path, maxChars) => readFileAt(store, tree, path, maxChars),
    readBaseFile: (path, maxChars) => readFileAt(store, source.commit, path, maxChars),
  };
}

async function fetchedStore(directory: string, source: Source, remote: Remote | null): Promise<Git> {
  const store = await createRepository(directory, source.commit);
  await (remote ? fetchRemoteBase(store, remote, source.commit) : fetchBase(store, source, HISTORY_DEPTH));
  return store;
}

async function restoredStore(
  directory: string,
  { source, restoreClone }: CheckoutRequest,
): Promise<Git | null> {
  if (!restoreClone) return null;
  const store = await createRepository(directory, source.commit);
  try {
    if (await restoreClone(directory)) {
      await store.run(['update-ref', BASE_REF, source.commit]);
      return store;
    }
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
  }
  await rm(directory, { recursive: true });
  return null;
}

async function checkOut(setting: SnapshotSetting, head: string, origin?: string): Promise<Snapshots> {
  const { files, directory, storeDirectory, tree } = setting;
  await mkdir(directory);
  await files.run(['read-tree', '--reset', '-u', tree]);
  await createAgentRepository({ directory, storeDirectory, head, origin });
  return Snapshots.open(setting);
}
