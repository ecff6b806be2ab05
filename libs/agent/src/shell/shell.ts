import { LIMITS } from '@amelia/contracts';
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { join } from 'node:path';
import { CapturedOutput } from './captured-output.ts';
import { openOutputPipe, type OutputPipe } from './output-pipe.ts';
import { ProcessGroups } from './process-groups.ts';
import { WaitingShell } from './waiting-shell.ts';

const NOBODY_AT_THE_TERMINAL = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
};

export interface Command {
  readonly command: string;
  readonly directory: string;
  readonly timeoutSeconds: number;
  readonly keptBytes?: number;
  /** Besides the shell's own variables. */
  readonly env?: NodeJS.ProcessEnv;
  /** Kills it. */
  readonly signal?: AbortSignal;
}

export interface CommandResult {
  /** Null when the shell was killed. */
  readonly exitCode: number | null;
  readonly timedOut: boolean;
  /** Stdout and stderr together. Past the limit, their start and end. */
  readonly output: string;
  readonly outputBytes: number;
}

/** A program that runs beside the agent, and is spoken to through pipes. */
export interface Companion {
  readonly process: ChildProcessWithoutNullStreams;
  /** Ends it, and all that it has started. */
  kill(): void;
}

interface Extras {
  readonly args?: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
}

interface Standby {
  readonly shell: WaitingShell;
  readonly pipe: OutputPipe;
}

/** Runs commands one at a time, each in a fresh shell and process group. */
export class Shell {
  readonly #pipePath: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #groups = new ProcessGroups();
  #standby: Standby | null = null;
  #isRunning = false;

  constructor(scratchDirectory: string, env: NodeJS.ProcessEnv) {
    this.#pipePath = join(scratchDirectory, 'output.fifo');
    this.#env = { ...env, ...NOBODY_AT_THE_TERMINAL };
  }

  /** Starts the next command's process ahead of it, since Node takes longer to fork than many a command takes to run. */
  prepare(directory: string): void {
    if (this.#isRunning || this.#standby) return;
    try {
      this.#standby = this.#standBy(directory);
    } catch {
      // The command will meet the same trouble, and report it.
    }
  }

  /** Whether a command has left a process behind in its group, or a shell stands by. */
  get hasBackground(): boolean {
    return !this.#groups.isEmpty;
  }

  async run(command: Command): Promise<CommandResult> {
    const output = new CapturedOutput(command.keptBytes ?? LIMITS.toolOutputRecordedBytes);
    const { shell, pipe } = this.#takeStandby(command);
    pipe.read((chunk) => output.add(chunk));
    this.#isRunning = true;
    const exit = await this.#execute(shell, command).finally(() => {
      pipe.finish();
      this.#isRunning = false;
    });
    return { ...exit, output: output.text(), outputBytes: output.totalBytes };
  }

  /** The command finds `args` as `$0`, `$1` and so on. */
  start(command: string, directory: string, { args = [], env }: Extras = {}): Companion {
    // With a socket for its input, bash takes itself for a remote shell and would read ~/.bashrc.
    const child = spawn('bash', ['--norc', '-c', '--', command, ...args], {
      cwd: directory,
      env: { ...this.#env, ...env },
      detached: true,
    });
    let group = child.pid;
    if (group !== undefined) this.#groups.add(group);
    const kill = (): void => {
      if (group !== undefined) this.#groups.kill(group);
      group = undefined;
    };
    // What it leaves behind would hold its pipes open.
    child.on('exit', kill).on('close', () => this.#groups.forgetEmpty());
    return { process: child, kill };
  }

  /** Ends the running command, and whatever earlier ones left in the background. */
  killAll(): void {
    this.#dismissStandby();
    this.#groups.killAll();
  }

  #standBy(directory: string, env?: NodeJS.ProcessEnv): Standby {
    const pipe = openOutputPipe(this.#pipePath);
    try {
      const shell = new WaitingShell({ directory, env: { ...this.#env, ...env }, outputFd: pipe.writeFd });
      if (shell.group !== undefined) this.#groups.add(shell.group);
      const forget = (): void => this.#groups.forgetEmpty();
      shell.exit.then(forget, forget);
      return { shell, pipe };
    } catch (error) {
      pipe.finish();
      throw error;
    }
  }

  #takeStandby({ directory, env }: Command): Standby {
    if (env || !this.#standby?.shell.waitsIn(directory)) this.#dismissStandby();
    const taken = this.#standby ?? this.#standBy(directory, env);
    this.#standby = null;
    return taken;
  }

  #dismissStandby(): void {
    this.#standby?.shell.dismiss();
    this.#standby?.pipe.finish();
    this.#standby = null;
  }

  async #execute(
    shell: WaitingShell,
    { command, timeoutSeconds, signal }: Command,
  ): Promise<Pick<CommandResult, 'exitCode' | 'timedOut'>> {
    const kill = (): void => {
      if (shell.group !== undefined) this.#groups.kill(shell.group);
    };
    if (signal?.aborted) kill();
    else shell.give(command);

    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      kill();
    }, timeoutSeconds * 1000);
    signal?.addEventListener('abort', kill);
    try {
      return { exitCode: await shell.exit, timedOut };
    } finally {
      signal?.removeEventListener('abort', kill);
      clearTimeout(timer);
    }
  }
}
