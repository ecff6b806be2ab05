import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const KERNEL_FOLDER = /^\/(proc|sys|dev(?!\/shm))(\/|$)/;

/** For a sandbox whose whole file system goes with it: something outside the roots that has changed since then. */
export function strayWrite(roots: readonly string[], sinceMs: number): string | undefined {
  // The last mount at a place hides the earlier ones.
  const mounts = new Map(
    readFileSync('/proc/self/mounts', 'utf8')
      .trim()
      .split('\n')
      .map((line) => {
        const [, place = '', , options = ''] = line.split(' ');
        const path = place.replace(/\\(\d{3})/g, (_, octal: string) =>
          String.fromCharCode(parseInt(octal, 8)),
        );
        return [path, options.startsWith('rw')];
      }),
  );
  const isInRoot = (path: string): boolean => roots.some((root) => `${path}/`.startsWith(`${root}/`));

  function search(path: string): string | undefined {
    try {
      const stats = lstatSync(path);
      if (stats.ctimeMs > sinceMs) return path;
      if (!stats.isDirectory()) return undefined;
      return readdirSync(path)
        .values()
        .map((name) => join(path, name))
        .filter((inner) => !mounts.has(inner) && !roots.includes(inner))
        .map(search)
        .find(Boolean);
    } catch {
      // What the runner may not read, the command could not write.
      return undefined;
    }
  }
  return mounts
    .keys()
    .filter((path) => mounts.get(path) && !KERNEL_FOLDER.test(path) && !isInRoot(path))
    .map(search)
    .find(Boolean);
}
