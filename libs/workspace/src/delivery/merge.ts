import { readFile } from 'node:fs/promises';
import { AmeliaError } from '@amelia/contracts';
import { explain } from '../git/git.ts';
import { readable } from '../git/paths.ts';
import { commitTree } from '../git/private-repository.ts';
import { OLDEST_MERGING_GIT } from '../git/version.ts';
import { type Scratch, verifyTree, writePack } from './scratch.ts';

export interface MergedTree {
  readonly tree: string;
  /** Files that both sides changed. Those of text hold conflict markers. */
  readonly conflicts: string[];
}

export interface MergedWork extends MergedTree {
  /** All that the tree needs besides what it was merged from. */
  readonly pack: Uint8Array;
}

/** The change from `head` to `tree` is to be made to `onto`. Null stands for the files of the base commit. */
export interface WorkMerge {
  readonly onto: string | null;
  readonly head: string | null;
  readonly tree: string;
}

export async function mergeWork(scratch: Scratch, { onto, head, tree }: WorkMerge): Promise<MergedWork> {
  const baseTree = `${scratch.base.commit}^{tree}`;
  await verifyTree(scratch, tree);
  const sides = { 'earlier-tasks': onto ?? baseTree, 'this-task': tree };
  const merged = await mergeTrees(scratch, head ?? baseTree, sides).catch(explain(cannotMerge));
  const known = Object.values(sides).map((side) => `^${side}`);
  return { ...merged, pack: await readFile(await writePack(scratch, [merged.tree, ...known])) };
}

/**
 * The names of the two sides label them in a conflict. The repository is bare and has no configuration but Amelia's,
 * so no file of either side can name a merge driver that would run.
 */
export async function mergeTrees(
  { git }: Scratch,
  ancestor: string,
  sides: Readonly<Record<string, string>>,
): Promise<MergedTree> {
  // Git before 2.40 merges only commits, and finds their ancestor by itself.
  const commit = (tree: string, parent: string | null, message: string): Promise<string> =>
    commitTree(git, { tree, parent, message, date: new Date(0) });
  const parent = await commit(ancestor, null, 'ancestor');
  for (const [side, tree] of Object.entries(sides))
    await git.run(['update-ref', `refs/heads/${side}`, await commit(tree, parent, side)]);
  // Only with --stdin does a conflict leave the exit status at 0.
  const { stdout } = await git.run(
    ['merge-tree', '--write-tree', '--name-only', '--no-messages', '--stdin'],
    {
      input: `${Object.keys(sides).join(' ')}\n`,
    },
  );
  const [status, tree = '', ...paths] = stdout.toString('latin1').split('\0').filter(Boolean);
  // Some conflicts, such as one between renamed folders, are of no one file.
  return { tree, conflicts: status === '0' && paths.length === 0 ? ['.'] : paths.map(readable) };
}

function cannotMerge(reason: string): AmeliaError {
  return new AmeliaError(
    'INVALID_STATE',
    `The tasks' work cannot be merged (${reason}). This takes git ${OLDEST_MERGING_GIT} or newer on the server. Mend that, then resume the workflow.`,
  );
}
