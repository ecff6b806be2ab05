import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { shellWord } from '@amelia/contracts';
import type { Repository } from '../../support/repository.ts';

const PAUSE_SECONDS = 0.5;

/** Lets the commands that the product runs say how far they are, through a file outside every sandbox. */
export class Beacons {
  readonly #folder: string;
  readonly #log: string;
  readonly #hold: string;

  constructor(folder: string) {
    this.#folder = folder;
    this.#log = join(folder, 'beacons');
    this.#hold = join(folder, 'hold');
    writeFileSync(this.#log, '');
  }

  /** Shell words that wait until someone is watching, report `name`, and stay long enough to be hit. */
  command(name: string): string {
    const wait = `while [ -e ${shellWord(this.#hold)} ]; do sleep 0.05; done`;
    return `${wait}; echo "${name}" >> ${shellWord(this.#log)}; sleep ${PAUSE_SECONDS}`;
  }

  /** A PATH whose git reports when the branch exists, before the product can know of it. */
  pathWithWatchedGit(repository: Repository): string {
    const bin = join(this.#folder, 'bin');
    const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    const branches = join(repository.path, '.git/refs/heads/amelia');
    const lines = [
      '#!/bin/sh',
      `${shellWord(git)} "$@" || exit`,
      `if [ -d ${shellWord(branches)} ]; then ${this.command('delivered: the branch is made')}; fi`,
    ];
    mkdirSync(bin);
    writeFileSync(join(bin, 'git'), `${lines.join('\n')}\n`, { mode: 0o755 });
    return [bin, process.env.PATH].join(delimiter);
  }

  watch(onReport: (name: string) => void): Disposable {
    let heard = 0;
    const watcher = watch(this.#log, () => {
      const names = readFileSync(this.#log, 'utf8').split('\n').slice(heard, -1);
      heard += names.length;
      for (const name of names) onReport(name);
    });
    return { [Symbol.dispose]: () => watcher.close() };
  }

  hold(): void {
    writeFileSync(this.#hold, '');
  }

  release(): void {
    rmSync(this.#hold, { force: true });
  }
}
