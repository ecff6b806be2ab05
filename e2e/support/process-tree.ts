import { execFileSync } from 'node:child_process';
import type { Program } from './program.ts';

export interface ProcessEntry {
  pid: number;
  parent: number;
  command: string;
}

export function livingProcesses(): ProcessEntry[] {
  const listing = execFileSync('ps', ['-axww', '-o', 'pid=,ppid=,stat=,command='], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return [...listing.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(
    ([, pid, parent, command = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      command,
    }),
  );
}

export function descendantsOf(pid: number | undefined, all = livingProcesses()): ProcessEntry[] {
  return all
    .filter(({ parent }) => parent === pid)
    .flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

export function runnersUnder(program: Program | undefined): ProcessEntry[] {
  return descendantsOf(program?.child.pid).filter(({ command }) => /runner\.m?js/.test(command));
}

export function killEach(processes: Pick<ProcessEntry, 'pid'>[], signal: NodeJS.Signals = 'SIGKILL'): void {
  for (const { pid } of processes) {
    try {
      process.kill(pid, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}

/** Killed alone, a process leaves its runners orphans. */
export type Reach = 'alone' | 'with its descendants';

/** Resolves with every process that it had started. */
export async function killProgram(program: Program | undefined, reach: Reach): Promise<ProcessEntry[]> {
  // This pins the moment, since listing the descendants takes time in which the process would go on.
  if (!program?.child.kill('SIGSTOP')) throw new Error(`A server died by itself:\n${program?.stderr}`);
  const descendants = descendantsOf(program.child.pid);
  if (reach !== 'alone') killEach(descendants);
  await program.end('SIGKILL');
  return descendants;
}
