import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Place, ROOT_NAMES, type StoredSetup } from './manifest.ts';
import type { Parts } from './parts.ts';
import { relocator } from './relocation.ts';

/** In each root, since they may be different file systems. */
const STAGING_FOLDER = '.amelia-restoring';

/** Nothing is put in its place until all has arrived whole. */
export async function restoreLayers(
  { layers }: StoredSetup,
  parts: Parts,
  from: Place,
  to: Place,
): Promise<void> {
  const relocate = relocator(from, to);
  const roots = ROOT_NAMES.map((name) => ({
    ...layers[name],
    root: to.roots[name],
    staging: join(to.roots[name], STAGING_FOLDER),
  }));
  try {
    for (const { archive, bound, staging } of roots) {
      if (!archive) continue;
      await mkdir(staging);
      await parts.download(archive, staging);
      for (const path of bound) relocate(join(staging, path));
    }
    for (const { root, staging, made, removed } of roots) {
      for (const path of [...removed, ...made]) await removeAll(join(root, path));
      for (const path of made) {
        await mkdir(dirname(join(root, path)), { recursive: true });
        await rename(join(staging, path), join(root, path));
      }
    }
  } finally {
    await Promise.all(roots.map(({ staging }) => removeAll(staging)));
  }
}

function removeAll(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}
