import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Installation, ServerProcess } from '../../../support/installation.ts';
import type { Program } from '../../../support/program.ts';

/** Gives each process that it starts a name of its own, which PostgreSQL sees on its connections. */
export class Fleet {
  readonly #amelia: Installation;
  readonly #started = new Map<string, Program | undefined>();
  readonly #outages = { begun: 0, over: 0 };

  constructor(amelia: Installation) {
    this.#amelia = amelia;
  }

  async start(processes: ServerProcess[]): Promise<void> {
    await Promise.all(processes.map((server) => this.#supervise(server)));
  }

  /** Tells the fleet that PostgreSQL is away until `outage` ends. */
  async rideOut(outage: Promise<void>): Promise<void> {
    this.#outages.begun += 1;
    await outage;
    this.#outages.over += 1;
  }

  /** A service that loses PostgreSQL halfway through its start exits, to be started again. Any other failure is a fault. */
  async #supervise(server: ServerProcess): Promise<void> {
    const name = `${server.args[1]}-${this.#started.size + 1}`;
    const overBefore = this.#outages.over;
    this.#amelia.env.PGAPPNAME = name;
    const starting = this.#amelia.start([server]);
    this.#started.set(name, server.program);
    await starting.catch((error: unknown) => {
      if (this.#outages.begun === overBefore || server.program?.child.exitCode !== 1) throw error;
      return this.#supervise(server);
    });
  }

  named(name: string): ServerProcess | undefined {
    return this.#amelia.processes.find(({ program }) => program === this.#started.get(name));
  }

  /** The replica that has run longest, so that all get their turn. */
  eldest(part: string): string {
    return [...this.#started.keys()].find((name) => name.startsWith(part) && this.named(name)) ?? '';
  }

  async saveLogs(folder: string): Promise<void> {
    for (const [name, program] of this.#started)
      await writeFile(join(folder, `${name}.log`), `${program?.stdout}${program?.stderr}`);
  }
}
