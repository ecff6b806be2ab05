import { readFile } from 'node:fs/promises';
import { AmeliaError } from '@amelia/contracts';
import { explain } from '../git/git.ts';
import type { Source } from '../git/private-repository.ts';
import { OLDEST_MERGING_GIT } from '../git/version.ts';
import { type MergedTree, mergeTrees } from './merge.ts';
import { type Scratch, verifyTree, writePack } from './scratch.ts';

export interface MovedWork extends MergedTree {
  /** All that the tree needs besides the new base. The earlier packs rest on the old one. */
  readonly pack: Uint8Array;
}

/** Merges from the base that the work was made on, so it does not matter if people rewrote the history since. */
export async function moveOnto(scratch: Scratch, onto: Source, work: string): Promise<MovedWork> {
  const { git, base } = scratch;
  await verifyTree(scratch, work);
  await git.run(['fetch', '--quiet', '--no-tags', '--depth=1', '--', onto.url, onto.commit]);
  const ontoTree = `${onto.commit}^{tree}`;
  const { tree, conflicts } = await mergeTrees(scratch, `${base.commit}^{tree}`, {
    pushed: ontoTree,
    amelia: work,
  }).catch(explain(cannotMerge));
  const pack = await readFile(await writePack(scratch, [tree, `^${ontoTree}`]));
  return { tree, conflicts, pack };
}

function cannotMerge(reason: string): AmeliaError {
  return new AmeliaError(
    'INVALID_STATE',
    `The work cannot be merged with what people pushed (${reason}). This takes git ${OLDEST_MERGING_GIT} or newer on the worker. Mend that, then resume the workflow.`,
  );
}
