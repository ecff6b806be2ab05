import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';

/**
 * Everything below `root`, by its path from there, without following links. A folder comes before its entries, with
 * the times that it had before they were listed. It blocks: no agent runs yet, and this is several times as fast.
 */
export function* walk(root: string, skipped: ReadonlySet<string>, folder = ''): Generator<[string, Stats]> {
  for (const name of readdirSync(join(root, folder))) {
    const path = folder ? `${folder}/${name}` : name;
    const absolute = join(root, path);
    if (skipped.has(absolute)) continue;
    const stats = lstatSync(absolute);
    yield [path, stats];
    if (stats.isDirectory()) yield* walk(root, skipped, path);
  }
}
