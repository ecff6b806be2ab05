import { realpathSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Shell } from '@amelia/agent';
import type { Checkout } from '@amelia/workspace';
import { boundEntries } from './bindings.ts';
import { digestOf } from './contents.ts';
import { byRoot, type Inputs, type Place, ROOT_NAMES, type RootName, type StoredSetup } from './manifest.ts';
import { type ProcessWatch, watchProcesses } from './process-watch.ts';
import { type Reads, type ReadWatch, watchReads } from './read-watch.ts';
import { type RootChanges, watchRoot } from './root-watch.ts';
import { strayWrite } from './stray-writes.ts';

/** About what restoring takes. A short one is never worth weighing against the command. */
const RESTORING = { msPerEntry: 0.2, bytesPerMs: 100_000, negligibleMs: 2_000 };

type Changes = Record<RootName, RootChanges>;

/** Is made just before the setup command runs, and tells afterwards what that did and what it depends on. */
export class SetupWatch {
  readonly #place: Place;
  readonly #directory: string;
  readonly #shell: Shell;
  readonly #reads: ReadWatch;
  readonly #changes: Record<RootName, () => RootChanges>;
  readonly #processes: ProcessWatch;
  /** By the file system's clock. */
  readonly #beganAtMs: number;

  constructor(place: Place, checkout: Checkout, shell: Shell) {
    const roots = Object.values(place.roots);
    const store = realpathSync(checkout.storeDirectory);
    const skipped = new Set([...roots, store]);
    this.#place = place;
    this.#directory = realpathSync(checkout.directory);
    this.#shell = shell;
    // In this order, since each watch would see the other: one touches every file, and one lists every folder.
    this.#reads = watchReads(checkout);
    this.#changes = byRoot((root) => watchRoot(place.roots[root], skipped));
    this.#reads.resetFolders();
    this.#processes = watchProcesses(roots);
    const stamp = join(store, 'setup-began');
    writeFileSync(stamp, '');
    this.#beganAtMs = statSync(stamp).ctimeMs;
  }

  get env(): NodeJS.ProcessEnv {
    return this.#processes.env;
  }

  /** The layers have no archives yet. Throws the reason why files alone cannot take the command's place. */
  finish(): StoredSetup {
    const tookMs = Date.now() - this.#beganAtMs;
    const reads = this.#reads.reads();
    if (this.#shell.hasBackground || this.#processes.hasDaemon())
      throw new Error('it leaves a process running');
    const stray =
      process.env.AMELIA_OWN_FILE_SYSTEM && strayWrite(Object.values(this.#place.roots), this.#beganAtMs);
    if (stray) throw new Error(`it writes to ${stray}`);

    const changes = byRoot((root) => this.#changes[root]());
    if (restoringMs(changes) > Math.max(tookMs, RESTORING.negligibleMs))
      throw new Error('running it is as fast');
    return {
      layers: byRoot((root) => {
        const { made, removed } = changes[root];
        return { made, removed, bound: boundEntries(this.#place, root, changes[root]), archive: null };
      }),
      inputs: typeof reads === 'string' ? reads : this.#inputs(reads, changes),
    };
  }

  #inputs({ read, listed, unread }: Reads, changes: Changes): Inputs {
    const { made, removed } = changes.work;
    const written = [...made, ...removed]
      .map((path) => relative(this.#directory, join(this.#place.roots.work, path)))
      .filter((path) => !path.startsWith('../'));
    return { read: [...read, ...this.#copied(unread, changes)], listed, written };
  }

  /** Where files can share their blocks, a copy reads nothing. */
  #copied(unread: Reads['unread'], changes: Changes): string[] {
    const sizes = new Set(unread.values().filter(Boolean));
    const madeSizes = new Set<number>();
    const digests = new Set<string>();
    for (const root of ROOT_NAMES) {
      for (const [path, stats] of changes[root].entries) {
        if (!stats.isFile() || !sizes.has(stats.size)) continue;
        madeSizes.add(stats.size);
        digests.add(digestOf(join(this.#place.roots[root], path)));
      }
    }
    return [...unread]
      .filter(([path, size]) => madeSizes.has(size) && digests.has(digestOf(join(this.#directory, path))))
      .map(([path]) => path);
  }
}

function restoringMs(changes: Changes): number {
  return Object.values(changes)
    .flatMap(({ entries }) => [...entries.values()])
    .reduce((sum, { size }) => sum + RESTORING.msPerEntry + size / RESTORING.bytesPerMs, 0);
}
