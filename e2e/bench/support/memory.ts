import { execFileSync } from 'node:child_process';
import type { Installation } from '../../support/installation.ts';

export const MIB_PER_MB = 1e6 / 2 ** 20;

export function residentMegabytes(pid: number | undefined): number {
  return megabytesIn(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' }));
}

/** Reads the output of `ps -o rss=`, which is in units of 1,024 bytes. */
export function megabytesIn(output: string): number {
  return (Number.parseInt(output) * 1024) / 1e6;
}

export function serverMegabytes(amelia: Installation): number {
  return residentMegabytes(amelia.processes[0]?.program?.child.pid);
}
