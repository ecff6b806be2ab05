import { mergeWork } from './merge.ts';
import type { Scratch } from './scratch.ts';

/** Without `head_tree`, the files hold all work before them already. With it, they hold a change to those files. */
export interface Layer {
  readonly tree: string;
  readonly head_tree?: string | null;
}

export type Stacked<Work> = Work & { conflicts: string[] };

/** Gives each layer a tree that holds all before it. The same layers always give the same trees. */
export async function stackLayers<Work extends Layer>(
  scratch: Scratch,
  layers: readonly Work[],
): Promise<Stacked<Work>[]> {
  const stacked: Stacked<Work>[] = [];
  for (const layer of layers) {
    const { tree, conflicts } =
      layer.head_tree === undefined
        ? { tree: layer.tree, conflicts: [] }
        : await mergeWork(scratch, {
            onto: stacked.at(-1)?.tree ?? null,
            head: layer.head_tree,
            tree: layer.tree,
          });
    stacked.push({ ...layer, tree, conflicts });
  }
  return stacked;
}
