import { realpath, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import type { GitSettings } from '../git/environment.ts';
import { Git, GitError } from '../git/git.ts';
import { gitVersion, isAtLeast, OLDEST_GIT } from '../git/version.ts';
import { invalidWorktree } from './invalid-worktree.ts';
import { unsupportedIn } from './unsupported.ts';

export interface WorktreeState {
  readonly root: string;
  readonly commit: string;
  /** Null when HEAD is detached. */
  readonly branch: string | null;
  /** Whether there are edits or new files that `commit` lacks. */
  readonly dirty: boolean;
}

/** Git in the user's repository. It reads their configuration, and leaves their index as it is. */
export function userGit(worktree: string): Git {
  return new Git({ cwd: worktree, variables: { GIT_OPTIONAL_LOCKS: '0' } });
}

/** The real path of the top of the checkout that holds the folder `path`. */
export async function findWorktreeRoot(path: string): Promise<string> {
  if (!isAbsolute(path))
    throw invalidWorktree(path, 'is not an absolute path. Give the full path of a git checkout.');
  const found = await stat(path).catch(() => null);
  if (!found?.isDirectory()) {
    throw invalidWorktree(
      path,
      `${found ? 'is not a folder' : 'does not exist'}. Give the path of a git checkout.`,
    );
  }
  try {
    return await realpath(await userGit(path).text(['rev-parse', '--show-toplevel']));
  } catch (error) {
    throw whyNoWorktree(path, error);
  }
}

/** False once a checkout has been moved or removed, even if a repository above its path remains. */
export async function isWorktreeRoot(path: string): Promise<boolean> {
  return (await findWorktreeRoot(path).catch(() => null)) === path;
}

/** The commit that is checked out, if any, and whether the repository has `commit`. */
export async function lookForCommit(
  root: string,
  commit: string,
): Promise<{ head: string | null; found: boolean }> {
  const resolved = (revision: string): Promise<string | null> =>
    userGit(root).ask(['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`]);
  return { head: await resolved('HEAD'), found: (await resolved(commit)) === commit };
}

export async function inspectWorktree(path: string): Promise<WorktreeState> {
  const root = await findWorktreeRoot(path);
  const git = userGit(root);
  try {
    await refuseOldGit(root);
    const commit = await git.ask(['rev-parse', '--quiet', '--verify', 'HEAD^{commit}']);
    if (!commit)
      throw invalidWorktree(root, 'has no commits to build on. Make a first commit, then try again.');
    const unsupported = await unsupportedIn(git, commit);
    if (unsupported) throw invalidWorktree(root, unsupported);
    const ref = await git.ask(['symbolic-ref', '--quiet', 'HEAD']);
    return { root, commit, branch: ref?.replace(/^refs\/heads\//, '') ?? null, dirty: await isDirty(git) };
  } catch (error) {
    throw whyNoWorktree(root, error);
  }
}

async function refuseOldGit(root: string): Promise<void> {
  const version = await gitVersion();
  if (isAtLeast(version, OLDEST_GIT)) return;
  throw invalidWorktree(root, `cannot be used with git ${version}. Install git ${OLDEST_GIT} or newer.`);
}

async function isDirty(git: Git): Promise<boolean> {
  const { truncated } = await git
    .with({ settings: await filtersOff(git) })
    .run(['status', '--porcelain', '--untracked-files=normal', '--ignore-submodules'], { maxBytes: 0 });
  return truncated;
}

/** `git status` would run the repository's filters on every file that was touched. */
export async function filtersOff(git: Git): Promise<GitSettings> {
  const keys = await git.ask(['config', '--name-only', '--get-regexp', '^filter\\.']);
  return Object.fromEntries(keys?.split('\n').map((key) => [key, '']) ?? []);
}

function whyNoWorktree(path: string, error: unknown): unknown {
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') {
    return invalidWorktree(
      path,
      'cannot be read, because git is not installed. Install git and put it on the PATH.',
    );
  }
  if (!(error instanceof GitError)) return error;
  if (error.message.startsWith('not a git repository')) {
    return invalidWorktree(
      path,
      'is not in a git repository. Run "git init" and commit, or give the path of a checkout.',
    );
  }
  if (error.message.includes('must be run in a work tree')) {
    return invalidWorktree(path, 'is a bare repository or a .git folder. Give the path of a checkout of it.');
  }
  return invalidWorktree(
    path,
    `cannot be read by git (${error.message}). Run "git status" there to see what to mend.`,
  );
}
