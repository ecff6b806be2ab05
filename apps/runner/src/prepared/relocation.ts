import {
  chmodSync,
  lstatSync,
  lutimesSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { type Place, ROOT_NAMES } from './manifest.ts';

/**
 * Returns a way to make a file or link of the earlier sandbox name this one: a virtual environment's scripts, for one,
 * hold their whole path. Only the folders' names that differ are replaced, since the rest may be escaped or encoded.
 */
export function relocator(from: Place, to: Place): (file: string) => void {
  const renamed = new Map<string, string>();
  for (const root of ROOT_NAMES) {
    const [oldNames, newNames] = [from.roots[root].split('/'), to.roots[root].split('/')];
    for (const [index, name] of oldNames.entries()) {
      if (oldNames.length === newNames.length && name === newNames[index]) continue;
      if (oldNames.length !== newNames.length || !from.sandbox_id || !name.includes(from.sandbox_id))
        throw new Error('it was made in another folder');
      renamed.set(name, newNames[index] ?? name);
    }
  }
  const rename = (text: string): string =>
    renamed.entries().reduce((result, [oldName, newName]) => result.replaceAll(oldName, () => newName), text);

  return (file) => {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) {
      const target = rename(readlinkSync(file));
      rmSync(file);
      symlinkSync(target, file);
    } else {
      const content = readFileSync(file, 'latin1');
      const moved = rename(content);
      if (moved.length !== content.length && content.includes('\0'))
        throw new Error("a binary file holds the sandbox's path, which has another length here");
      chmodSync(file, 0o600);
      writeFileSync(file, moved, 'latin1');
      chmodSync(file, stats.mode);
    }
    lutimesSync(file, stats.atime, stats.mtime);
  };
}
