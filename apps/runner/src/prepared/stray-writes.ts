import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const KERNEL_FOLDER = /^\/(proc|sys|dev)(\/|$)/;
const SHARED_MEMORY = '/dev/shm';

/** For a sandbox whose whole file system goes with it: something outside the roots that has changed since then. */
export function strayWrite(roots: readonly string[], sinceMs: number): string | undefined {
  const isInRoot = (path: string): boolean => roots.some((root) => `${path}/`.startsWith(`${root}/`));

  function search(path: string, device?: number): string | undefined {
    try {
      const stats = lstatSync(path);
      const isOtherMount = stats.isDirectory() && stats.dev !== (device ?? stats.dev);
      if (isOtherMount || isInRoot(path)) return undefined;
      if (stats.ctimeMs > sinceMs) return path;
      if (!stats.isDirectory()) return undefined;
      return readdirSync(path)
        .values()
        .map((name) => search(join(path, name), stats.dev))
        .find(Boolean);
    } catch {
      // What the runner may not read, the command could not write.
      return undefined;
    }
  }
  return [SHARED_MEMORY, ...writableMounts().filter((path) => !KERNEL_FOLDER.test(path))]
    .values()
    .map((path) => search(path))
    .find(Boolean);
}

function writableMounts(): string[] {
  const lines = readFileSync('/proc/self/mounts', 'utf8').trim().split('\n');
  // The last mount at a place hides the earlier ones.
  const optionsAt = new Map(
    lines.map((line) => {
      const [, place = '', , options = ''] = line.split(' ');
      return [place, options];
    }),
  );
  return [...optionsAt]
    .filter(([, options]) => options.startsWith('rw'))
    .map(([place]) =>
      place.replace(/\\(\d{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8))),
    );
}
