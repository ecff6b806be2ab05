import { type ChildProcess, spawn } from 'node:child_process';
import { statSync } from 'node:fs';
import type { Writable } from 'node:stream';

/**
 * It becomes `bash -c`, since `eval` would word syntax errors otherwise and report a program's signal as an exit status.
 * The variable is bash's own, so it overwrites none that the command inherits.
 */
const AWAIT_COMMAND = `IFS= read -r -d '' -u 3 BASH_EXECUTION_STRING && exec bash -c -- "$BASH_EXECUTION_STRING" 3<&-`;

interface ShellSetting {
  readonly directory: string;
  readonly env: NodeJS.ProcessEnv;
  readonly outputFd: number;
}

/** A fresh shell in a process group of its own, which runs one command and can be started before that is known. */
export class WaitingShell {
  /** Absent if it could not start, and then `exit` says why. */
  readonly group: number | undefined;
  /** Null if it was killed. */
  readonly exit: Promise<number | null>;
  readonly #process: ChildProcess;
  readonly #place: string | null;
  #hasEnded = false;

  constructor({ directory, env, outputFd }: ShellSetting) {
    this.#place = identityOf(directory);
    // With these options it reads no start-up file, which is for the command's shell to do.
    this.#process = spawn('bash', ['--norc', '-p', '-c', AWAIT_COMMAND], {
      cwd: directory,
      env,
      detached: true,
      stdio: ['ignore', outputFd, outputFd, 'pipe'],
    });
    this.group = this.#process.pid;
    this.exit = new Promise((resolve, reject) => this.#process.on('exit', resolve).on('error', reject));
    const ended = (): boolean => (this.#hasEnded = true);
    this.exit.then(ended, ended);
  }

  /** A background process may have killed it, or replaced its folder. */
  waitsIn(directory: string): boolean {
    return !this.#hasEnded && this.#place !== null && this.#place === identityOf(directory);
  }

  give(command: string): void {
    this.#endInput(`${command}\0`);
  }

  dismiss(): void {
    this.#endInput('');
  }

  #endInput(text: string): void {
    // If the shell is gone, its exit says so.
    (this.#process.stdio[3] as Writable | null)?.on('error', () => {}).end(text);
  }
}

function identityOf(directory: string): string | null {
  try {
    const { dev, ino } = statSync(directory, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return null;
  }
}
