import { readdirSync, readlinkSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Installation } from '../../../support/installation.ts';

export interface Sandboxed {
  jobId: string;
  /** Null for the sandbox's folder. */
  pid: number | null;
}

/** The sandboxes' folders, and every process that works in one, even if the folder has been removed. */
export function sandboxed({ dataDirectory }: Installation): Sandboxed[] {
  const sandboxes = join(dataDirectory, 'sandboxes', sep);
  const jobIn = (folder: string): string => folder.slice(0, folder.indexOf('.'));
  const processes = readdirSync('/proc').flatMap((pid) => {
    const folder = /^\d+$/.test(pid) ? workingFolderOf(pid) : '';
    return folder.startsWith(sandboxes)
      ? { jobId: jobIn(folder.slice(sandboxes.length)), pid: Number(pid) }
      : [];
  });
  return [...processes, ...readdirSync(sandboxes).map((name) => ({ jobId: jobIn(name), pid: null }))];
}

function workingFolderOf(pid: string): string {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    // It has ended, or is another user's.
    return '';
  }
}
