import {
  lstatSync,
  lutimesSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '@amelia/workspace';
import { walk } from './walk.ts';

const LONG_AGO_SECONDS = 1;

export interface Reads {
  readonly read: string[];
  readonly listed: string[];
  /** With their sizes. */
  readonly unread: ReadonlyMap<string, number>;
}

export interface ReadWatch {
  /** Forgets the listings so far. */
  resetFolders(): void;
  /** Or why they cannot be told. */
  reads(): Reads | string;
}

/** Sets back the access times of a checkout, to learn from them which files are read and which folders listed. */
export function watchReads({ directory, storeDirectory }: Checkout): ReadWatch {
  if (!recordsReads(storeDirectory))
    return { resetFolders: () => {}, reads: () => 'this file system does not record what is read' };
  const packs = join(storeDirectory, 'objects/pack');
  const gitFiles = [join(directory, '.git/index'), ...readdirSync(packs).map((name) => join(packs, name))];
  const entries = new Map([
    ['.', lstatSync(directory)],
    ...walk(directory, new Set([join(directory, '.git')])),
  ]);
  for (const [path, stats] of entries) age(join(directory, path), stats);
  for (const file of gitFiles) age(file);

  return {
    resetFolders() {
      for (const [path, stats] of entries) if (stats.isDirectory()) age(join(directory, path), stats);
    },
    reads() {
      if (gitFiles.some(wasRead)) return 'it reads the repository through git';
      const reads = { read: [] as string[], listed: [] as string[], unread: new Map<string, number>() };
      for (const [path, stats] of entries) {
        if (wasRead(join(directory, path))) reads[stats.isDirectory() ? 'listed' : 'read'].push(path);
        else if (stats.isFile()) reads.unread.set(path, stats.size);
      }
      return reads;
    },
  };
}

function age(path: string, { mtimeMs }: Stats = lstatSync(path)): void {
  lutimesSync(path, LONG_AGO_SECONDS, mtimeMs / 1_000);
}

/** What is gone may have been read first. */
function wasRead(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.atimeMs !== LONG_AGO_SECONDS * 1_000;
}

/** One that is mounted with `noatime` or `nodiratime` does not. */
function recordsReads(parent: string): boolean {
  const folder = mkdtempSync(join(parent, 'probe-'));
  const file = join(folder, 'file');
  try {
    writeFileSync(file, 'probe');
    for (const path of [file, folder]) age(path);
    readFileSync(file);
    readdirSync(folder);
    return wasRead(file) && wasRead(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
