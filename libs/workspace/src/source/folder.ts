import { createHash } from 'node:crypto';
import { accessSync, constants } from 'node:fs';
import { mkdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { type AmeliaError, LIMITS } from '@amelia/contracts';
import { isHuge } from '../checkout/refusals.ts';
import { explain, type Git } from '../git/git.ts';
import { entryAt, type GitPath, nulSeparated, onDisk, parentsOf, readable } from '../git/paths.ts';
import { BASE_REF, commitTree, createRepository } from '../git/private-repository.ts';
import { listFolder, tooLarge } from './folder-listing.ts';
import { invalidWorktree } from './invalid-worktree.ts';

export interface FolderSnapshot {
  /** It has no parent, and no repository of the user's has it. */
  readonly commit: string;
  /** What the commit lacks although no rule ignores it. */
  readonly unrecorded: string[];
}

/** In a snapshot's repository: all that it leaves out, so that later snapshots can do the same. */
export const EXCLUDE_FILE = 'info/exclude';

const GIB = 2 ** 30;

/** The real path of a folder, which need not be a repository. */
export async function findFolder(path: string): Promise<string> {
  if (!isAbsolute(path))
    throw invalidWorktree(path, 'is not an absolute path. Give the full path of a folder.');
  const found = await stat(path).catch(() => null);
  if (found?.isDirectory()) return realpath(path);
  throw invalidWorktree(path, `${found ? 'is not a folder' : 'does not exist'}. Give the folder to work in.`);
}

/** Commits a folder's files to a new repository at `gitDirectory`, and writes nothing in the folder. */
export async function snapshotFolder(
  gitDirectory: string,
  root: string,
  leaveOut: readonly string[],
): Promise<FolderSnapshot> {
  const unreadable = (reason: string): AmeliaError =>
    invalidWorktree(
      root,
      `cannot be read by git (${reason}). Mend that file, or name it in a .gitignore there.`,
    );
  const store = await createRepository(gitDirectory, '');
  return snapshot(store, gitDirectory, root, pathsWithin(root, leaveOut)).catch(explain(unreadable));
}

async function snapshot(
  store: Git,
  gitDirectory: string,
  root: string,
  leftOut: ReadonlySet<GitPath>,
): Promise<FolderSnapshot> {
  const { files, ignored, emptyRepositories } = await listFolder(store, root);
  const wanted = files.filter(({ path }) => ![...parentsOf(path), path].some((part) => leftOut.has(part)));
  const { fit = [], unfit = [] } = Object.groupBy(wanted, ({ path }) =>
    isHuge(root, path) || !mayRead(root, path) ? 'unfit' : 'fit',
  );
  if (fit.reduce((sum, { bytes }) => sum + bytes, 0) > LIMITS.folderBytes)
    throw tooLarge(root, `${LIMITS.folderBytes / GIB} GiB`);

  // Compressed once, by the repack below.
  const settings = { 'core.looseCompression': '0' };
  const { stderr } = await store
    .with({ cwd: root, variables: { GIT_WORK_TREE: root }, settings })
    .run(['update-index', '--add', '--remove', '-z', '--stdin'], {
      input: nulSeparated(fit.map(({ path }) => path)),
    });
  const reserved = [...stderr.matchAll(/^Ignoring path (.*)/gm)].map(([, path = '']) => gitPath(path));
  const unrecorded = [...unfit.map(({ path }) => path), ...reserved, ...emptyRepositories];

  const rules = Buffer.from([...ignored, ...unrecorded, ...leftOut].map(ruleFor).join(''), 'latin1');
  await mkdir(dirname(join(gitDirectory, EXCLUDE_FILE)), { recursive: true });
  await writeFile(join(gitDirectory, EXCLUDE_FILE), rules);
  // Runs on the same files share one copy, which is found by its commit. So that depends on the rules, and on no clock.
  const commit = await commitTree(store, {
    tree: await store.text(['write-tree']),
    parent: null,
    message: `The folder before the run\n\nLeft-out: ${createHash('sha256').update(rules).digest('hex')}`,
    date: new Date(0),
  });
  await store.run(['update-ref', BASE_REF, commit]);
  await store.run(['repack', '-adqn', '--window=0', '--no-write-bitmap-index']);
  await rm(join(gitDirectory, 'index'), { force: true });
  return { commit, unrecorded: unrecorded.map(readable) };
}

function pathsWithin(root: string, paths: readonly string[]): Set<GitPath> {
  const fromRoot = paths.map((path) => relative(root, path));
  return new Set(fromRoot.filter((path) => path && !/^\.\.(\/|$)/.test(path)).map(gitPath));
}

function gitPath(path: string): GitPath {
  return Buffer.from(path).toString('latin1');
}

/** A line of an ignore file that matches this path. None can name a line break. */
function ruleFor(path: GitPath): string {
  return `/${path.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}\n`;
}

function mayRead(root: string, path: GitPath): boolean {
  try {
    accessSync(onDisk(root, path), constants.R_OK);
    return true;
  } catch {
    // A link is stored as its text, wherever it leads.
    return entryAt(root, path)?.isSymbolicLink() ?? false;
  }
}
