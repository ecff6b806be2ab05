import { cp, mkdir, mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type AmeliaError, LIMITS } from '@amelia/contracts';
import { isHuge } from '../checkout/refusals.ts';
import { explain, type Git } from '../git/git.ts';
import { type GitPath, namePaths, nulSeparated, parentsOf, readable } from '../git/paths.ts';
import { invalidWorktree } from './invalid-worktree.ts';
import { unsupportedIn } from './unsupported.ts';
import { filtersOff, userGit, type WorktreeState } from './worktree.ts';

export interface Uncommitted {
  /** Null if they are those of the commit. The pack needs nothing but that commit. */
  readonly files: { tree: string; pack: Uint8Array } | null;
  /** Untracked folders that are repositories of their own, and so are left out. */
  readonly nested: string[];
}

const MIB = 2 ** 20;

/**
 * The staged, unstaged and untracked changes of a checkout, which is left as it was. A file counts as it is on disk.
 * One that differs from the commit only in the index counts as it is staged, since the next commit would hold that.
 */
export async function snapshotUncommitted({ root, commit }: WorktreeState): Promise<Uncommitted> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'amelia-changes-'));
  const unreadable = (reason: string): AmeliaError =>
    invalidWorktree(
      root,
      `has changes that git cannot read (${reason}). Mend that file, or add it to .gitignore.`,
    );
  return await snapshot(await writingTo(scratch.path, root), root, commit).catch(explain(unreadable));
}

/** Git in the checkout, with a copy of its index and another place for new objects. */
async function writingTo(scratch: string, root: string): Promise<Git> {
  const git = userGit(root);
  const own = (name: string): Promise<string> =>
    git.text(['rev-parse', '--path-format=absolute', '--git-path', name]);
  const [index, objects] = [join(scratch, 'index'), join(scratch, 'objects')];
  // Git trusts an index only about files that are older than it.
  await cp(await own('index'), index, { preserveTimestamps: true }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  await mkdir(join(objects, 'info'), { recursive: true });
  await writeFile(join(objects, 'info/alternates'), `${await own('objects')}\n`);
  return git.with({
    variables: { GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: objects },
    settings: { ...(await filtersOff(git)), 'core.splitIndex': 'false', 'core.safecrlf': 'false' },
  });
}

async function snapshot(git: Git, root: string, commit: string): Promise<Uncommitted> {
  const found = await git.fields(['ls-files', '-z', '--modified', '--others', '--exclude-standard']);
  const huge = found.filter((path) => isHuge(root, path));
  if (huge.length > 0) throw tooLarge(root, `in ${namePaths(huge)}`);
  const folders = found.filter((path) => path.endsWith('/'));

  const staged = await indexedChanges(git, commit);
  const excluded = folders.map((folder) => `:(exclude,literal)${folder}`);
  await git.run(['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'], {
    input: nulSeparated(['.', ...excluded]),
  });
  const onlyStaged = apartFrom(staged, await indexedChanges(git, commit));
  await git.run(['update-index', '-z', '--index-info'], { input: nulSeparated(onlyStaged) });

  const tree = await git.text(['write-tree']);
  const baseTree = await git.text(['rev-parse', `${commit}^{tree}`]);
  const files = tree === baseTree ? null : { tree, pack: await packOf(git, root, baseTree, tree) };
  return { files, nested: folders.map(readable) };
}

/** By path, the line that puts each change back in an index. */
async function indexedChanges(git: Git, commit: string): Promise<Map<GitPath, string>> {
  const fields = await git.fields([
    'diff-index',
    '--cached',
    '-z',
    '--ita-invisible-in-index',
    '--diff-filter=u',
    commit,
    '--',
  ]);
  const changes = new Map<GitPath, string>();
  for (let index = 0; index < fields.length; index += 2) {
    const [, mode, , id] = fields[index]?.split(' ') ?? [];
    const path = fields[index + 1] ?? '';
    changes.set(path, `${mode} ${id}\t${path}`);
  }
  return changes;
}

/** The staged changes that would displace none of those on disk, be it as a file or as a folder. */
function apartFrom(staged: Map<GitPath, string>, onDisk: Map<GitPath, string>): string[] {
  const folders = new Set([...onDisk.keys()].flatMap(parentsOf));
  const collides = (path: GitPath): boolean =>
    folders.has(path) || [...parentsOf(path), path].some((part) => onDisk.has(part));
  return [...staged].flatMap(([path, line]) => (collides(path) ? [] : line));
}

async function packOf(git: Git, root: string, baseTree: string, tree: string): Promise<Uint8Array> {
  const unsupported = await unsupportedIn(git, tree);
  if (unsupported) throw invalidWorktree(root, unsupported);
  const diff = await git.run(['diff-tree', '--patch', '--find-renames', baseTree, tree], {
    maxBytes: LIMITS.reviewDiffBytes,
  });
  if (diff.truncated) throw tooLarge(root, `with a diff of more than ${LIMITS.reviewDiffBytes / MIB} MiB`);
  const pack = await git.run(['pack-objects', '-q', '--revs', '--stdout'], {
    input: `${tree}\n^${baseTree}\n`,
    maxBytes: LIMITS.checkpointBytes,
  });
  if (pack.truncated) throw tooLarge(root, `of more than ${LIMITS.checkpointBytes / MIB} MiB`);
  return pack.stdout;
}

function tooLarge(root: string, which: string): AmeliaError {
  return invalidWorktree(
    root,
    `has changes ${which}, which is too much to review. Add what is generated or downloaded to .gitignore, or stash a part.`,
  );
}
