import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';

/**
 * Each line of input asks for one run, and each line of output is an exit status. The request's words end in NUL, and are
 * never read as shell text: a folder, a count of variables, those variables, and git's arguments.
 */
const SERVE = `
while read -r; do
  words=()
  while IFS= read -r -d '' word; do words+=("$word"); done < "$0/request"
  (cd -- "\${words[0]}" && export "\${words[@]:2:words[1]}" && exec git "\${words[@]:2+words[1]}") \\
    < "$0/input" > "$0/output" 2> "$0/errors"
  echo $?
done`;

/** These differ from run to run. The shell inherits the rest, with the C locale in which it reads bytes as they are. */
const GIT_VARIABLE = /^GIT_\w+$/;
const IDLE_MS = 120_000;

interface Launch {
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly input: string | Uint8Array;
}

interface Output {
  readonly stdout: Buffer;
  readonly stderr: string;
}

type Shell = ChildProcessByStdio<Socket, Socket, null>;

/**
 * Starts git from a small shell that stays. To start a program itself, Node forks: that stops it for as long as a short
 * git command takes, and slows it afterwards.
 */
export class Launcher {
  readonly #directory: string;
  readonly #written = new Map<string, string | Uint8Array>();
  #shell: Shell | null = null;
  #onStatus: ((status: number | null) => void) | null = null;
  #idle: NodeJS.Timeout | undefined;

  /** The folder is the launcher's alone, and it makes it. */
  constructor(directory: string) {
    this.#directory = directory;
  }

  /**
   * Null unless git succeeded, and then the caller must start it itself. So a busy or killed shell, or a disk too full for
   * these files, changes no outcome.
   */
  async run(launch: Launch): Promise<Output | null> {
    if (this.#onStatus) return null;
    try {
      this.#writeRequest(launch);
    } catch {
      return null;
    }
    const shell = (this.#shell ??= this.#start(launch.env));
    clearTimeout(this.#idle);
    shell.stdout.ref();
    shell.ref();
    const exitCode = await new Promise<number | null>((resolve) => {
      this.#onStatus = resolve;
      shell.stdin.write('\n');
    });
    this.#onStatus = null;
    shell.stdout.unref();
    shell.unref();
    this.#idle = setTimeout(() => this.#dismiss(shell), IDLE_MS).unref();

    return exitCode === 0 ? { stdout: this.#take('output'), stderr: this.#take('errors').toString() } : null;
  }

  #writeRequest({ args, cwd, env, input }: Launch): void {
    const variables = Object.keys(env)
      .filter((name) => GIT_VARIABLE.test(name))
      .map((name) => `${name}=${env[name]}`);
    const words = [cwd, String(variables.length), ...variables, ...args];
    // It would split a word in two, and could put text where bash evaluates the count.
    if (words.some((word) => word.includes('\0'))) throw new Error('A word holds a NUL character.');
    if (!this.#shell) {
      mkdirSync(this.#directory, { recursive: true });
      this.#written.clear();
    }
    this.#put('request', words.map((word) => `${word}\0`).join(''));
    this.#put('input', input);
  }

  #put(name: string, content: string | Uint8Array): void {
    if (typeof content === 'string' && this.#written.get(name) === content) return;
    this.#written.delete(name);
    // Some file systems send a file to the disk at once if it is written over.
    rmSync(this.#path(name), { force: true });
    writeFileSync(this.#path(name), content);
    this.#written.set(name, content);
  }

  #take(name: string): Buffer {
    const content = readFileSync(this.#path(name));
    if (content.length > 0) rmSync(this.#path(name));
    return content;
  }

  #start(env: NodeJS.ProcessEnv): Shell {
    // With -p, bash reads no start-up file and takes no function or option from its environment.
    const shell = spawn('bash', ['--norc', '-p', '-c', SERVE, this.#directory], {
      cwd: '/',
      env: Object.fromEntries(Object.entries(env).filter(([name]) => !GIT_VARIABLE.test(name))),
      stdio: ['pipe', 'pipe', 'ignore'],
    }) as unknown as Shell;
    const answer = (status: number | null): void => {
      if (this.#shell === shell) this.#onStatus?.(status);
    };
    const lost = (): void => {
      answer(null);
      this.#dismiss(shell);
    };
    shell.on('exit', lost).on('error', lost);
    shell.stdin.on('error', lost).unref();
    shell.stdout.on('data', (line: Buffer) => answer(Number.parseInt(line.toString())));
    return shell;
  }

  #dismiss(shell: Shell): void {
    shell.stdin.end();
    if (this.#shell === shell) this.#shell = null;
  }

  #path(name: string): string {
    return join(this.#directory, name);
  }
}
