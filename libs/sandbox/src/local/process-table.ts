import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

/** Processes inherit it, so it names a sandbox's daemons too, and unlike a pid it is never reused. */
export const MARKER_VARIABLE = 'AMELIA_SANDBOX_ID';

export interface ProcessEntry {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly isMarked: boolean;
}

const READ_AT_ONCE = 32;

/** The living processes of this machine. */
export async function listProcesses(marker: string): Promise<ProcessEntry[]> {
  const assignment = `${MARKER_VARIABLE}=${marker}`;
  const processes = await (process.platform === 'linux' ? listFromProc(assignment) : listFromPs(assignment));
  // To `kill`, the groups 0 and 1 mean "mine" and "everyone".
  return processes.filter(({ group }) => group > 1);
}

async function listFromProc(assignment: string): Promise<ProcessEntry[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const processes: ProcessEntry[] = [];
  // One by one, the reads would wait for thousands of turns of a busy worker's event loop.
  for (let first = 0; first < pids.length; first += READ_AT_ONCE) {
    const some = pids.slice(first, first + READ_AT_ONCE).map((pid) => readProcess(pid, assignment));
    processes.push(...(await Promise.all(some)).filter((entry) => entry !== null));
  }
  return processes;
}

async function readProcess(pid: string, assignment: string): Promise<ProcessEntry | null> {
  // A process may be gone by now, or be another user's.
  const read = (file: string): Promise<string> => readFile(`/proc/${pid}/${file}`, 'latin1').catch(() => '');
  const [stat, environment] = await Promise.all([read('stat'), read('environ')]);
  // These follow the command's name, which may itself hold spaces and brackets.
  const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!state || state === 'Z') return null;
  const isMarked = environment.split('\0').includes(assignment);
  return { pid: Number(pid), parent: Number(parent), group: Number(group), isMarked };
}

async function listFromPs(assignment: string): Promise<ProcessEntry[]> {
  const ps = async (...options: string[]): Promise<string> => {
    const args = ['-axww', ...options, '-o', 'pid=,ppid=,pgid=,state=,command='];
    return (await promisify(execFile)('/bin/ps', args, { maxBuffer: Infinity })).stdout;
  };
  return parsePs(await ps('-E'), await ps(), assignment);
}

/** `ps -E` runs arguments and environment together. The plain listing tells where the arguments end. */
export function parsePs(withEnvironment: string, plain: string, assignment: string): ProcessEntry[] {
  const rows = (listing: string): RegExpExecArray[] => [
    ...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm),
  ];
  const commands = new Map(rows(plain).map(([, pid, , , command]) => [pid, command]));
  return rows(withEnvironment).map(([, pid, parent, group, text = '']) => {
    const command = commands.get(pid) ?? text;
    const environment = text.startsWith(command) ? text.slice(command.length) : '';
    const isMarked = environment.split(' ').includes(assignment);
    return { pid: Number(pid), parent: Number(parent), group: Number(group), isMarked };
  });
}
