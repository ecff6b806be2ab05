import { readdirSync, readFileSync } from 'node:fs';

/** Linux counts in ticks of this length on every platform that Node supports. */
const TICK_MS = 10;

interface Usage {
  parent: number;
  ownMs: number;
  /** Of the children that have ended. */
  childrenMs: number;
}

/** The processor time that each process has used up to one moment, in user and system mode. Linux only. */
export class ProcessorTimes {
  readonly #usage = new Map<number, Usage>();

  constructor() {
    for (const pid of readdirSync('/proc').map(Number).filter(Boolean)) {
      const usage = usageOf(pid);
      if (usage) this.#usage.set(pid, usage);
    }
  }

  parentOf(pid: number): number {
    return this.#usage.get(pid)?.parent ?? NaN;
  }

  ownMs(pid: number): number {
    return this.#usage.get(pid)?.ownMs ?? NaN;
  }

  /** Of all the processes below this one, whether they have ended or not. */
  descendantsMs(pid: number): number {
    return [...this.#usage]
      .filter(([, { parent }]) => parent === pid)
      .reduce(
        (sum, [child, { ownMs }]) => sum + ownMs + this.descendantsMs(child),
        this.#usage.get(pid)?.childrenMs ?? NaN,
      );
  }
}

/** Null if it has just ended. */
function usageOf(pid: number): Usage | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The program's name comes before these, and may hold spaces.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const sumMs = (first: number): number => (Number(fields[first]) + Number(fields[first + 1])) * TICK_MS;
    return { parent: Number(fields[1]), ownMs: sumMs(11), childrenMs: sumMs(13) };
  } catch {
    return null;
  }
}
