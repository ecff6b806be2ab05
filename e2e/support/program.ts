import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { eventually } from './eventually.ts';

export type Command = [program: string, ...args: string[]];

export const CHECKOUT = join(import.meta.dirname, '../..');
/** This checkout's build. */
export const AMELIA: Command = [process.execPath, join(CHECKOUT, 'bin/amelia.js')];
// Each installation has a new home, where the cache would be empty.
const NODE_COMPILE_CACHE = join(CHECKOUT, 'node_modules/.cache/node');

export type Variables = Record<string, string | undefined>;

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** One run of the built `amelia` command. */
export class Program {
  stdout = '';
  stderr = '';
  readonly child: ChildProcess;
  readonly ended: Promise<Outcome>;

  /** It gets `env` and the PATH, and none of the developer's own keys or settings. A null `input` stays open. */
  constructor(
    args: string[],
    {
      env,
      cwd,
      input = '',
      command: [program, ...first] = AMELIA,
    }: { env: Variables; cwd?: string; input?: string | null; command?: Command },
  ) {
    this.child = spawn(program, [...first, ...args], {
      cwd,
      env: { PATH: process.env.PATH, NODE_COMPILE_CACHE, ...env },
    });
    this.child.stdin?.on('error', () => {});
    if (input !== null) this.child.stdin?.end(input);
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    const kill = (): boolean => this.child.kill('SIGKILL');
    process.setMaxListeners(0).once('exit', kill);
    this.ended = once(this.child, 'close').then(() => {
      process.off('exit', kill);
      return { status: this.child.exitCode, stdout: this.stdout, stderr: this.stderr };
    });
  }

  prints(pattern: RegExp): Promise<RegExpExecArray> {
    return eventually(`output like ${pattern}`, () => {
      const match = pattern.exec(this.stdout);
      if (match || (this.child.exitCode ?? this.child.signalCode) === null) return match;
      throw new Error(`amelia ended without printing ${pattern}:\n${this.stdout}${this.stderr}`);
    });
  }

  end(signal: NodeJS.Signals): Promise<Outcome> {
    this.child.kill(signal);
    return this.ended;
  }
}
