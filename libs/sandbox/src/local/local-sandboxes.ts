import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import {
  AmeliaError,
  type Finding,
  type Profile,
  RUNNER_HEAP_FLAG,
  type StartEgress,
  type StartProxy,
} from '@amelia/contracts';
import { withBaseAt } from '../base-at.ts';
import type { JobStandings, Sandbox, SandboxProvider, SandboxRequest } from '../sandbox.ts';
import { confined } from './confinement/bubblewrap.ts';
import {
  CONFINED,
  Confinement,
  type ConfinementOptions,
  refusalFor,
  UNCONFINED,
  type Walls,
} from './confinement/confinement.ts';
import { openDoors } from './confinement/doors.ts';
import { furnishHome, runnerEnvironment } from './environment.ts';
import { createFolder, listFolders, removeFolder, type SandboxFolder } from './folder.ts';
import { endProcesses } from './processes.ts';
import { type RunnerProcess, spawnRunner } from './runner-process.ts';

export interface LocalSandboxOptions {
  /** Holds a folder for each sandbox. Several workers may share it. */
  readonly directory: string;
  readonly runnerPath: string;
  readonly startProxy: StartProxy;
  readonly startEgress: StartEgress;
  readonly confinement: ConfinementOptions;
}

/**
 * Runs each job as a child process, in a folder of its own and with no secret in its environment.
 * Unless the job is also confined, its agent can still do whatever the user can.
 */
export class LocalSandboxes implements SandboxProvider {
  readonly #options: LocalSandboxOptions;
  readonly #confinement: Confinement;

  constructor(options: LocalSandboxOptions) {
    this.#options = options;
    this.#confinement = new Confinement(options.confinement);
  }

  async start(request: SandboxRequest): Promise<Sandbox> {
    const { jobId, fence } = request;
    const { directory } = this.#options;
    for (const earlier of await listFolders(directory)) {
      if (earlier.jobId === jobId && earlier.fence < fence) await dismantle(earlier);
    }

    const walls = await this.#wallsFor(request);
    // Here and below, a link on the way might lie in a folder that a confined job cannot see.
    const folder = await createFolder(await realpath(directory), jobId, fence);
    const proxies = new AsyncDisposableStack();
    try {
      await furnishHome(folder.home);
      const runner = walls
        ? await this.#runConfined(request, folder, proxies, walls)
        : await this.#runOpenly(request, folder, proxies);
      let stopped: Promise<void> | undefined;
      const stop = (): Promise<void> => (stopped ??= dismantle(folder, proxies).finally(runner.kill));
      return { exited: runner.exited, stop, leave: stop };
    } catch (error) {
      await dismantle(folder, proxies);
      throw error;
    }
  }

  async collect(jobs: JobStandings): Promise<void> {
    const failures: unknown[] = [];
    for (const folder of await listFolders(this.#options.directory)) {
      try {
        if (!(await jobs.isHeld(folder.jobId, folder.fence))) await dismantle(folder);
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw new AggregateError(failures);
  }

  async check(profile: Profile): Promise<Finding[]> {
    return [await this.#confinement.check(profile)];
  }

  /** Null for a job that runs unconfined. Either way, the run's record is told. */
  async #wallsFor(request: SandboxRequest): Promise<Walls | null> {
    const walls = await this.#confinement.wallsFor(request.profile, request.usesLogin);
    if (!('problem' in walls)) {
      request.announce('sandbox_confined', `Confined: the job ${CONFINED}.`);
      return walls;
    }
    if (request.profile.confine === 'required') {
      throw new AmeliaError('VALIDATION_ERROR', `${refusalFor(walls)} ${walls.remedy}`);
    }
    request.announce('sandbox_unconfined', `Not confined: the job ${UNCONFINED}. ${walls.problem}`);
    return null;
  }

  async #runOpenly(
    { host, grant, mcp }: SandboxRequest,
    folder: SandboxFolder,
    proxies: AsyncDisposableStack,
  ): Promise<RunnerProcess> {
    const { runnerPath, startProxy } = this.#options;
    const proxy = proxies.adopt(await startProxy(host, grant, { mcp }), (one) => one.close());
    return spawnRunner(
      [process.execPath, RUNNER_HEAP_FLAG, resolve(runnerPath)],
      folder.work,
      runnerEnvironment(folder, proxy),
    );
  }

  async #runConfined(
    request: SandboxRequest,
    folder: SandboxFolder,
    proxies: AsyncDisposableStack,
    { view, environment }: Walls,
  ): Promise<RunnerProcess> {
    const { startProxy, startEgress } = this.#options;
    const { host, grant, mcp, source } = request;
    const runnerPath = await realpath(this.#options.runnerPath);
    const base = await realpath(source.url);
    const proxy = proxies.adopt(await startProxy(withBaseAt(base, host), grant, { mcp }), (one) =>
      one.close(),
    );
    const doors = proxies.use(await openDoors(folder.doors, request, proxy, startEgress));
    const inPlace = request.folder ? [request.folder] : [];
    const command = await confined([process.execPath, RUNNER_HEAP_FLAG, runnerPath], {
      hidden: view.hidden,
      readable: [...view.readable, dirname(runnerPath), base, folder.doors],
      writable: [folder.work, folder.home, folder.temporary, ...inPlace],
      // Its hooks and settings name programs that would later run outside these walls.
      readOnly: inPlace.map((path) => join(path, '.git')).filter(existsSync),
    });
    return spawnRunner(command, folder.work, {
      ...runnerEnvironment(folder, proxy),
      ...environment,
      ...doors.environment,
      AMELIA_OWN_FILE_SYSTEM: 'true',
    });
  }
}

/** The folder goes last: while it exists, `collect` can finish what a crash cut short. */
async function dismantle(folder: SandboxFolder, proxies?: AsyncDisposableStack): Promise<void> {
  try {
    await endProcesses(folder.marker);
  } finally {
    await proxies?.disposeAsync();
  }
  await removeFolder(folder);
}
