import { spawn } from 'node:child_process';
import { describeExit, LAST_WORDS_CHARS } from '../last-words.ts';

export interface RunnerProcess {
  readonly exited: Promise<string>;
  readonly kill: () => void;
}

/** What the runner left running may hold its stderr open for ever. */
const STDERR_GRACE_MS = 250;

export function spawnRunner(
  [program, ...args]: readonly [string, ...string[]],
  cwd: string,
  env: NodeJS.ProcessEnv,
): RunnerProcess {
  // Nothing is written to stdin. It closes when the worker dies, and that tells the runner to exit.
  const child = spawn(program, args, {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  let stderr = '';

  const exited = new Promise<string>((report) => {
    child.on('error', (error) => report(`The runner could not start: ${error.message}`));
    child.on('exit', () => setTimeout(() => child.stderr.destroy(), STDERR_GRACE_MS).unref());
    child.on('close', (status, signal) => report(describeExit('runner', { status, signal, stderr })));
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-LAST_WORDS_CHARS);
  });
  return { exited, kill: () => void child.kill('SIGKILL') };
}
