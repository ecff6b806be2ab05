import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * @typedef {object} Installer
 * @property {string} program
 * @property {(folder: string) => string[]} args
 * @property {string} [root] Where in the folder `bin` ends up, if not at its top.
 */

/**
 * @param {string[]} packages
 * @returns {Installer}
 */
export function condaForge(...packages) {
  return {
    program: 'micromamba',
    args: (folder) => [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      folder,
      '--override-channels',
      '--channel',
      'conda-forge',
      ...packages,
    ],
  };
}

/**
 * Tries each installer in a new folder, and links `target` to the first result that works. So nobody
 * sees half an installation, and none is moved, which would break the paths inside a conda package.
 *
 * @param {string} target
 * @param {Installer[]} installers
 * @param {(root: string) => boolean} works
 */
export function install(target, installers, works) {
  mkdirSync(dirname(target), { recursive: true });
  const failures = [];
  for (const { program, args, root = '' } of installers) {
    const folder = `${target}.${crypto.randomUUID().slice(0, 8)}`;
    const result = spawnSync(program, args(folder), {
      cwd: dirname(target),
      encoding: 'utf8',
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const installed = result.status === 0 && works(join(folder, root));
    const linked = installed && link(target, join(folder, root), works);
    if (!linked) rmSync(folder, { recursive: true, force: true });
    if (installed) return;
    failures.push(
      `${program}: ${result.error?.message ?? (result.stderr.trim().split('\n')[0] || 'no working result')}`,
    );
  }
  throw new Error(failures.join('; '));
}

/**
 * Returns false if a concurrent installation got there first.
 *
 * @param {string} target
 * @param {string} root
 * @param {(root: string) => boolean} works
 * @returns {boolean}
 */
function link(target, root, works) {
  try {
    symlinkSync(root, target);
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error;
    if (works(target)) return false;
    rmSync(target, { recursive: true, force: true });
    return link(target, root, works);
  }
}
