import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from './program.ts';
import type { Volume } from './servers.ts';

const SIZE = '160m';
const CHUNK = Buffer.alloc(2 ** 20);

/** It takes Linux and root. In CI, a test that needs a disk fails without them. */
export const LACKS_MOUNTS = !process.env.CI && spawnSync('unshare', ['--mount', 'true']).status !== 0;

/** A tmpfs in a mount namespace of its own, so that no mount outlives the test, however it ends. */
export class SmallDisk implements Volume, AsyncDisposable {
  readonly path = mkdtempSync(join(tmpdir(), 'amelia-volume-'));
  readonly #holder = spawn(
    'unshare',
    ['--mount', 'sh', '-c', `mount -t tmpfs -o size=${SIZE} tmpfs "$0" && echo && exec cat`, this.path],
    { stdio: ['pipe', 'pipe', 'inherit'] },
  );

  static async mount(): Promise<SmallDisk> {
    const disk = new SmallDisk();
    await once(disk.#holder.stdout, 'readable');
    if (!disk.#holder.stdout.read()) throw new Error('No tmpfs could be mounted.');
    return disk;
  }

  readonly inside = (command: Command): Command => [
    'nsenter',
    `--target=${this.#holder.pid}`,
    '--mount',
    ...command,
  ];

  /** Where this process finds an entry of the disk. */
  fromOutside(entry: string): string {
    return join(`/proc/${this.#holder.pid}/root`, this.path, entry);
  }

  /** Takes every byte that is free. */
  fill(): void {
    try {
      for (;;) appendFileSync(this.fromOutside('ballast'), CHUNK);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    }
  }

  free(): void {
    rmSync(this.fromOutside('ballast'));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#holder.stdin.end();
    await once(this.#holder, 'close');
    rmdirSync(this.path);
  }
}
