import { setTimeout as sleep } from 'node:timers/promises';
import { AmeliaError } from '@amelia/contracts';
import { listProcesses, type ProcessEntry } from './process-table.ts';

const PATIENCE_MS = 10_000;
const POLL_MS = 10;

/** Kills a sandbox's processes, and looks again until none is left, since they may fork meanwhile. */
export async function endProcesses(marker: string): Promise<void> {
  let deadline: number | undefined;
  for (;;) {
    const members = membersOfSandbox(await listProcesses(marker));
    if (members.length === 0) return;
    for (const group of new Set(members.map((member) => member.group))) killGroup(group);
    // Counted from the first kill, since on a busy machine the first look alone may take long.
    deadline ??= Date.now() + PATIENCE_MS;
    if (Date.now() > deadline) {
      const pids = members.map(({ pid }) => pid).join(', ');
      throw new AmeliaError(
        'INTERNAL_ERROR',
        `A sandbox's processes (${pids}) do not end. End them by hand.`,
      );
    }

    await sleep(POLL_MS);
  }
}

/**
 * The marked processes, and those that cleared their environment but share a group with one or descend
 * from one. The runner starts a session, so no process from outside can be in any of their groups.
 */
function membersOfSandbox(processes: readonly ProcessEntry[]): ProcessEntry[] {
  const byParent = Map.groupBy(processes, ({ parent }) => parent);
  const byGroup = Map.groupBy(processes, ({ group }) => group);
  const members = new Set(processes.filter(({ isMarked }) => isMarked));
  for (const { pid, group } of members) {
    for (const relative of [...(byParent.get(pid) ?? []), ...(byGroup.get(group) ?? [])])
      members.add(relative);
  }
  return [...members];
}

function killGroup(group: number): void {
  try {
    process.kill(-group, 'SIGKILL');
  } catch {
    // It has just ended, or else the next look finds it again.
  }
}
