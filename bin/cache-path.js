import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** @param {string} name */
export function cachePath(name) {
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'amelia', name);
}
