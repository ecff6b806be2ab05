import { join } from 'node:path';
import { type AmeliaError, LIMITS } from '@amelia/contracts';
import type { Git } from '../git/git.ts';
import { entryAt, type GitPath, readable } from '../git/paths.ts';
import { invalidWorktree } from './invalid-worktree.ts';
import { userGit } from './worktree.ts';

export interface FolderListing {
  readonly files: { path: GitPath; bytes: number }[];
  /** Files, and folders with a slash at the end. */
  readonly ignored: GitPath[];
  /** Repositories inside it that have no file, and so could not be told from a link to a commit. */
  readonly emptyRepositories: GitPath[];
}

/** Room for as many paths as a folder may have, at several times the usual length. */
const LISTING_BYTES = LIMITS.folderFiles * 500;

/**
 * What a folder holds, by the ignore rules of the repository that each file is in, if any. Submodules and other
 * repositories inside it count as plain folders. `store` is an empty repository of Amelia's own.
 */
export async function listFolder(store: Git, root: string): Promise<FolderListing> {
  const listing: FolderListing = { files: [], ignored: [], emptyRepositories: [] };
  const add = async (prefix: GitPath): Promise<void> => {
    const git = await gitThatKnows(join(root, readable(prefix)), store);
    const list = async (...options: string[]): Promise<GitPath[]> => {
      const args = ['ls-files', '-z', '--others', '--exclude-standard', ...options];
      const { stdout, truncated } = await git.run(args, { maxBytes: LISTING_BYTES });
      const names = stdout.toString('latin1').split('\0').slice(0, -1);
      if (truncated || listing.files.length + names.length > LIMITS.folderFiles)
        throw tooLarge(root, `${LIMITS.folderFiles.toLocaleString('en')} files`);
      return names.map((name) => prefix + name);
    };

    for (const path of await list('--ignored', '--directory')) listing.ignored.push(path);
    // A file with a conflict is listed once for each side.
    for (const path of new Set((await list('--cached')).map((name) => name.replace(/\/$/, '')))) {
      const entry = entryAt(root, path);
      if (entry?.isFile() || entry?.isSymbolicLink()) listing.files.push({ path, bytes: entry.size });
      else if (entryAt(root, `${path}/.git`)) {
        const before = listing.files.length;
        await add(`${path}/`);
        if (listing.files.length === before) listing.emptyRepositories.push(`${path}/`);
      }
    }
  };
  await add('');
  return listing;
}

/** The user's own git knows which ignored files are tracked, and the rules that lie outside the folder. */
async function gitThatKnows(folder: string, store: Git): Promise<Git> {
  const git = userGit(folder);
  const prefix = await git.text(['rev-parse', '--show-toplevel', '--show-prefix']).catch(() => null);
  // A repository above the folder that ignores all of it, as one of dotfiles may, has nothing to say of its files.
  const isKnown = prefix !== null && (prefix.endsWith('\n') || !(await git.ask(['check-ignore', '.'])));
  return isKnown ? git : store.with({ cwd: folder, variables: { GIT_WORK_TREE: folder } });
}

export function tooLarge(root: string, limit: string): AmeliaError {
  return invalidWorktree(
    root,
    `holds more than ${limit}, which is too much to keep a record of. ` +
      'Choose a smaller folder, or name what is generated or downloaded in a .gitignore there.',
  );
}
