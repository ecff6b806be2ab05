import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import { walk } from './walk.ts';

export interface RootChanges {
  /** All that is new or changed, each folder before its entries. */
  readonly entries: ReadonlyMap<string, Stats>;
  /** Those of the entries that are in no new folder. */
  readonly made: string[];
  readonly removed: string[];
}

/** Notes what a folder holds, and returns a way to learn what has changed in it since. */
export function watchRoot(root: string, skipped: ReadonlySet<string>): () => RootChanges {
  const before = new Map(walk(root, skipped).map(([path, stats]) => [path, signatureOf(stats)]));
  return () => {
    const entries = new Map<string, Stats>();
    const gone = new Set(before.keys());
    for (const [path, stats] of walk(root, skipped)) {
      gone.delete(path);
      // The shell keeps a pipe here, and neither that nor a socket is of use without its process.
      if (stats.isFIFO() || stats.isSocket()) continue;
      if (before.get(path) !== signatureOf(stats)) entries.set(path, stats);
    }
    return {
      entries,
      made: [...entries.keys()].filter((path) => !entries.has(dirname(path))),
      removed: [...gone],
    };
  };
}

function signatureOf(stats: Stats): string {
  const { ino, mode, nlink, size, mtimeMs, ctimeMs } = stats;
  return stats.isDirectory() ? 'folder' : [ino, mode, nlink, size, mtimeMs, ctimeMs].join();
}
