import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

export interface ProcessWatch {
  /** For the command. All that it starts inherits this. */
  readonly env: NodeJS.ProcessEnv;
  /** Whether it has left a daemon, which is in no process group that the shell knows. */
  hasDaemon(): boolean;
}

export function watchProcesses(roots: readonly string[]): ProcessWatch {
  const mark = randomUUID();
  const env = { AMELIA_SETUP_ID: mark };
  if (process.platform !== 'linux')
    return {
      env,
      hasDaemon: () => execFileSync('/bin/ps', ['-axwwE'], { maxBuffer: Infinity }).includes(mark),
    };

  const earlier = processIds();
  const isOurs = (pid: string): boolean => {
    try {
      // PostgreSQL and Redis write their titles over their environment, but work in a folder of the sandbox.
      const folder = `${readlinkSync(`/proc/${pid}/cwd`)}/`;
      return (
        roots.some((root) => folder.startsWith(`${root}/`)) ||
        readFileSync(`/proc/${pid}/environ`).includes(mark)
      );
    } catch {
      // It is gone by now, or another user's.
      return false;
    }
  };
  return { env, hasDaemon: () => processIds().difference(earlier).values().some(isOurs) };
}

function processIds(): Set<string> {
  return new Set(readdirSync('/proc').filter((name) => /^\d+$/.test(name)));
}
