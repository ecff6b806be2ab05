import { mkdirSync } from 'node:fs';
import { link, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../git/git.ts';
import { Launcher } from '../git/launcher.ts';
import type { GitPath } from '../git/paths.ts';
import { type FileChanges, findChanges, recordChanges } from './file-changes.ts';
import { Packer } from './packer.ts';
import { isHuge, isNestedRepository, isUnreadable, nestedRepositories, tooLarge } from './refusals.ts';

export interface Snapshot {
  readonly tree: string;
  /** The objects that neither the base nor an earlier snapshot has, if there are any. */
  readonly pack: Uint8Array | null;
  /** The pack has all that the base lacks, of this tree and of HEAD's, and later ones need none from before it. */
  readonly whole?: true;
}

export interface SnapshotSetting {
  /** The store, whose work tree is `directory` and whose index lists `tree`. */
  readonly files: Git;
  readonly directory: string;
  readonly storeDirectory: string;
  readonly baseTree: string;
  readonly headTree: string;
  readonly tree: string;
}

/**
 * Two indexes tell the agent's work from that of the setup. Every change to the files goes into `seen`,
 * which finds the next ones. Only the agent's go into `kept`, from which the trees are written.
 */
export class Snapshots {
  readonly #seen: Git;
  readonly #kept: Git;
  readonly #indexFiles: readonly string[];
  readonly #directory: string;
  readonly #packer: Packer;
  readonly #headTree: string;
  /** What the setup made and no index can hold. */
  readonly #passedOver = new Set<GitPath>();
  #tree: string;

  private constructor({ files, directory, storeDirectory, baseTree, headTree, tree }: SnapshotSetting) {
    const keptIndex = join(storeDirectory, 'kept-index');
    this.#indexFiles = [join(storeDirectory, 'index'), keptIndex];
    this.#seen = files.with({ launcher: new Launcher(join(storeDirectory, 'launcher')) });
    this.#kept = this.#seen.with({ variables: { GIT_INDEX_FILE: keptIndex } });
    this.#directory = directory;
    this.#packer = new Packer(this.#seen, baseTree, tree);
    this.#headTree = headTree;
    this.#tree = tree;
  }

  static async open(setting: SnapshotSetting): Promise<Snapshots> {
    const snapshots = new Snapshots(setting);
    await snapshots.#kept.run(['read-tree', setting.tree]);
    // A file whose line endings defy .gitattributes looks changed as soon as it is checked out.
    await snapshots.#passOverChanges();
    return snapshots;
  }

  /** For files that were not checked out: where they differ from the tree, the first snapshot has that too. */
  static async openAsTheyStand(setting: SnapshotSetting): Promise<Snapshots> {
    const snapshots = new Snapshots(setting);
    await snapshots.#kept.run(['read-tree', setting.tree]);
    snapshots.#passOverUnfit((await snapshots.#findChanges()).written);
    return snapshots;
  }

  async take({ whole = false } = {}): Promise<Snapshot> {
    await this.#keepChanges();
    const packed = whole && (await this.#packer.packWhole(this.#tree, this.#headTree));
    if (packed) return { tree: this.#tree, pack: packed.pack, whole: true };
    return { tree: this.#tree, pack: await this.#packer.pack(this.#tree) };
  }

  async leavingOut<T>(action: () => Promise<T>): Promise<T> {
    await this.#keepChanges();
    try {
      return await action();
    } finally {
      await this.#passOverChanges();
    }
  }

  async #keepChanges(): Promise<void> {
    const changes = await this.#findChanges();
    const paths = [...changes.written, ...changes.removed];
    if (paths.length === 0) return;

    const nested = paths.filter((path) => isNestedRepository(this.#directory, path));
    if (nested.length > 0) throw nestedRepositories(nested);
    const huge = changes.written.filter((path) => isHuge(this.#directory, path));
    if (huge.length > 0) throw tooLarge(huge);

    // In this order, a file that a background process rewrites meanwhile is found again next time.
    await this.#allOrNothing(async () => {
      await recordChanges(this.#seen, changes);
      await recordChanges(this.#kept, changes);
      this.#tree = await this.#kept.text(['write-tree']);
    });
  }

  /** After a failure, both indexes are as they were, so that the same changes are found again. */
  async #allOrNothing(record: () => Promise<void>): Promise<void> {
    // Git replaces an index and never rewrites it, so a hard link keeps the old one.
    await Promise.all(this.#indexFiles.map((file) => link(file, `${file}.before`)));
    try {
      await record();
    } catch (error) {
      await Promise.all(this.#indexFiles.map((file) => rename(`${file}.before`, file)));
      throw error;
    } finally {
      await Promise.all(this.#indexFiles.map((file) => rm(`${file}.before`, { force: true })));
    }
  }

  async #passOverChanges(): Promise<void> {
    const { written, removed } = await this.#findChanges();
    this.#passOverUnfit(written);
    await recordChanges(this.#seen, { written: this.#withoutPassedOver(written), removed });
  }

  #passOverUnfit(paths: readonly GitPath[]): void {
    for (const path of paths) {
      const isUnfit = [isNestedRepository, isHuge, isUnreadable].some((check) =>
        check(this.#directory, path),
      );
      if (isUnfit) this.#passedOver.add(path);
    }
  }

  async #findChanges(): Promise<FileChanges> {
    // An agent can delete even this.
    mkdirSync(this.#directory, { recursive: true });
    const { written, removed } = await findChanges(this.#seen, this.#directory);
    return { written: this.#withoutPassedOver(written), removed };
  }

  #withoutPassedOver(paths: readonly GitPath[]): GitPath[] {
    return paths.filter((path) => !this.#passedOver.has(path));
  }
}
