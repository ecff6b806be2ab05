import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';

// Each line is the whole list. The input ends when this process does, even by SIGKILL.
const REAPER_SCRIPT = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -KILL -- $groups';

/** The process groups that commands have started. None outlives this process. */
export class ProcessGroups {
  readonly #ids = new Set<number>();
  #reaper: Writable | undefined;

  get isEmpty(): boolean {
    return this.#ids.size === 0;
  }

  add(id: number): void {
    this.#ids.add(id);
    this.#tellReaper();
  }

  kill(id: number): void {
    signalGroup(id, 'SIGKILL');
  }

  /** The id of an empty group may be given to a stranger, so it must not stay on the list. */
  forgetEmpty(): void {
    for (const id of this.#ids) if (!signalGroup(id, 0)) this.#ids.delete(id);
    this.#tellReaper();
  }

  killAll(): void {
    for (const id of this.#ids) this.kill(id);
    this.#ids.clear();
    this.#reaper?.end('\n');
    this.#reaper = undefined;
  }

  #tellReaper(): void {
    this.#reaper ??= startReaper();
    this.#reaper.write(`${[...this.#ids].map((id) => -id).join(' ')}\n`);
  }
}

function startReaper(): Writable {
  const reaper = spawn('bash', ['--norc', '-c', REAPER_SCRIPT], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // It is only the second line of defence, so work goes on without it.
  reaper.on('error', () => {}).unref();
  return reaper.stdin.on('error', () => {});
}

function signalGroup(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-id, signal);
  } catch {
    return false;
  }
}
