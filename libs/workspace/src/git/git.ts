import { execFile } from 'node:child_process';
import { Readable } from 'node:stream';
import { type GitSettings, gitEnvironment } from './environment.ts';
import type { Launcher } from './launcher.ts';

export interface GitContext {
  readonly cwd: string;
  readonly variables?: Readonly<Record<string, string>>;
  readonly settings?: GitSettings;
  /** Only for commands that may be repeated, as one is if the launcher fails. */
  readonly launcher?: Launcher;
}

interface RunOptions {
  readonly input?: string | Uint8Array | Readable;
  /** Git is stopped once it has written more than this. */
  readonly maxBytes?: number;
  readonly signal?: AbortSignal;
}

interface GitOutput {
  readonly stdout: Buffer;
  readonly stderr: string;
  readonly truncated: boolean;
}

const STDERR_ROOM_BYTES = 64 * 1024;

/** Git ran, and refused. The message is its own reason, in one line. */
export class GitError extends Error {
  readonly exitCode: number;
  readonly stderr: string;

  constructor(exitCode: number, stderr: string) {
    const reason = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? stderr.trim().split('\n')[0];
    super(reason || `git exited with status ${exitCode}`);
    this.exitCode = exitCode;
    this.stderr = stderr;
  }
}

/** Runs git in one repository, with no shell, hook or inherited repository. */
export class Git {
  readonly #context: GitContext;
  readonly #environment: NodeJS.ProcessEnv;

  constructor(context: GitContext) {
    this.#context = context;
    this.#environment = { ...gitEnvironment(context.settings ?? {}), ...context.variables };
  }

  with({ cwd = this.#context.cwd, variables, settings, launcher }: Partial<GitContext>): Git {
    return new Git({
      cwd,
      launcher: launcher ?? this.#context.launcher,
      variables: { ...this.#context.variables, ...variables },
      settings: { ...this.#context.settings, ...settings },
    });
  }

  async run(args: readonly string[], options: RunOptions = {}): Promise<GitOutput> {
    const { launcher, cwd } = this.#context;
    const { input = '', maxBytes, signal } = options;
    const needsWatching = input instanceof Readable || maxBytes !== undefined || signal !== undefined;
    const output =
      launcher && !needsWatching && (await launcher.run({ args, cwd, env: this.#environment, input }));
    return output ? { ...output, truncated: false } : this.#spawn(args, options);
  }

  #spawn(args: readonly string[], { input, maxBytes = Infinity, signal }: RunOptions): Promise<GitOutput> {
    return new Promise((resolve, reject) => {
      const options = {
        cwd: this.#context.cwd,
        env: this.#environment,
        signal,
        encoding: 'buffer',
        maxBuffer: maxBytes + STDERR_ROOM_BYTES,
      } as const;
      const { stdin } = execFile('git', args, options, (error, stdout, stderrBytes) => {
        const truncated = stdout.length > maxBytes;
        const stderr = stderrBytes.toString();
        if (!error || truncated) resolve({ stdout: stdout.subarray(0, maxBytes), stderr, truncated });
        else reject(typeof error.code === 'number' ? new GitError(error.code, stderr) : (error as Error));
      });
      // Git may refuse before it has read everything. Its exit status says why.
      stdin?.on('error', () => {});
      if (stdin && input instanceof Readable) input.on('error', reject).pipe(stdin);
      else stdin?.end(input);
    });
  }

  /** The output, without its last newline. */
  async text(args: readonly string[], input?: string): Promise<string> {
    const { stdout } = await this.run(args, { input });
    return stdout.toString().replace(/\n$/, '');
  }

  /** As `text`, for the commands that say "no" or "none" with exit status 1. */
  async ask(args: readonly string[]): Promise<string | null> {
    try {
      return await this.text(args);
    } catch (error) {
      if (error instanceof GitError && error.exitCode === 1) return null;
      throw error;
    }
  }

  /** The fields of a `-z` listing, in which paths are `GitPath`s. */
  async fields(args: readonly string[]): Promise<string[]> {
    const { stdout } = await this.run(args);
    return stdout.toString('latin1').split('\0').slice(0, -1);
  }
}

/** For `catch`: puts git's refusal in the user's terms, and lets any other failure pass. */
export function explain(toError: (reason: string) => Error): (error: unknown) => never {
  return (error) => {
    throw error instanceof GitError ? toError(error.message) : error;
  };
}
