import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  checkPassed,
  type JobSpec,
  LIMITS,
  messageOf,
  oneLine,
  type PreparedUse,
  type RecordedCheck,
} from '@amelia/contracts';
import { type Checkout, CLONE_FILES, isRemote } from '@amelia/workspace';
import type { Runner } from '../job/runner.ts';
import { type Manifest, ROOT_NAMES, type StoredSetup } from './manifest.ts';
import { Parts } from './parts.ts';
import { thisPlace } from './place.ts';
import { restoreLayers } from './restore-layers.ts';
import { SetupWatch } from './setup-watch.ts';
import { changedInput } from './staleness.ts';

const NOT_RUN = 'Not run in this job: what it made in an earlier one was restored from a snapshot.\n';

type RunSetup = (env?: NodeJS.ProcessEnv) => Promise<RecordedCheck>;

interface Setup {
  readonly result: RecordedCheck;
  readonly prepared: PreparedUse;
}

/** Starts a job from its run's prepared checkout, or makes that. Whatever goes wrong here, the job clones and sets up. */
export class PreparedCheckout {
  readonly #runner: Runner;
  readonly #spec: JobSpec;
  readonly #parts: Parts;
  #manifest: Promise<Manifest> | undefined;

  constructor(runner: Runner, spec: JobSpec) {
    this.#runner = runner;
    this.#spec = spec;
    this.#parts = new Parts(runner.client);
  }

  /** Undefined where no clone can be stored, since the source is on this machine. */
  get restoreClone(): ((gitDirectory: string) => Promise<boolean>) | undefined {
    if (this.#spec.prepared !== 'stored' || !isRemote(this.#spec.source.url)) return undefined;
    const restore = async (gitDirectory: string): Promise<boolean> => {
      const { clone } = await this.#stored();
      if (clone) await this.#parts.download(clone, gitDirectory);
      return clone !== null;
    };
    return (gitDirectory) => restore(gitDirectory).catch(() => false);
  }

  async setUp(checkout: Checkout, command: string, run: RunSetup): Promise<Setup> {
    if (this.#spec.prepared === 'wanted') return this.#runAndKeep(checkout, run);
    const obstacle = await this.#restore(checkout, command).then(() => null, messageOf);
    if (obstacle !== null) return ran(await run(), `no snapshot was used: ${obstacle}`);
    return {
      result: { kind: 'setup', command, exit_code: 0, timed_out: false, output: NOT_RUN },
      prepared: { used: true, note: '' },
    };
  }

  async #restore(checkout: Checkout, command: string): Promise<void> {
    if (this.#spec.prepared !== 'stored') throw new Error('the run has none');
    const { place, setup } = await this.#stored();
    if (typeof setup === 'string') throw new Error(setup);
    const here = this.#place();
    if (here.system !== place.system) throw new Error('it was made on another system');

    const { inputs } = setup;
    const changes = await checkout.changesSinceBase();
    if (typeof inputs === 'string') {
      const hasOwnHead = 'head_tree' in this.#spec.assignment && this.#spec.assignment.head_tree !== null;
      if (changes.length > 0 || hasOwnHead) throw new Error(`any change may matter, since ${inputs}`);
    } else {
      const changed = changedInput(inputs, { command, directory: checkout.directory, changes });
      if (changed) throw new Error(`the change touches ${changed}`);
    }
    await restoreLayers(setup, this.#parts, place, here);
  }

  async #runAndKeep(checkout: Checkout, run: RunSetup): Promise<Setup> {
    const watch = await orReason(() => new SetupWatch(this.#place(), checkout, this.#runner.shell));
    const result = await run(typeof watch === 'string' ? undefined : watch.env);
    if (!checkPassed(result)) return ran(result, '');

    const setup = typeof watch === 'string' ? watch : await orReason(() => this.#upload(watch.finish()));
    // Even without the setup it has the clone, and spares later jobs from trying again.
    const failure = await this.#keep(checkout, setup).then(() => null, messageOf);
    const obstacle = typeof setup === 'string' ? setup : failure;
    return ran(
      result,
      obstacle === null ? 'kept as a snapshot for later jobs' : `no snapshot was kept: ${obstacle}`,
    );
  }

  async #upload(setup: StoredSetup): Promise<StoredSetup> {
    const { roots } = this.#place();
    for (const root of ROOT_NAMES) {
      const layer = setup.layers[root];
      if (layer.made.length > 0) layer.archive = await this.#parts.upload(roots[root], layer.made);
    }
    return setup;
  }

  async #keep({ storeDirectory }: Checkout, setup: Manifest['setup']): Promise<void> {
    // What was sent of a setup that proved too large makes room again.
    const parts = typeof setup === 'string' ? new Parts(this.#runner.client) : this.#parts;
    const files = CLONE_FILES.filter((path) => existsSync(join(storeDirectory, path)));
    const clone = isRemote(this.#spec.source.url)
      ? await parts.upload(storeDirectory, files).catch(() => null)
      : null;
    await parts.seal({ place: this.#place(), clone, setup });
  }

  #stored(): Promise<Manifest> {
    return (this.#manifest ??= this.#parts.manifest());
  }

  #place(): Manifest['place'] {
    return thisPlace(dirname(this.#runner.checkoutRoot));
  }
}

function ran(result: RecordedCheck, note: string): Setup {
  return {
    result,
    prepared: { used: false, note: oneLine(note).slice(0, LIMITS.preparedNoteChars).toWellFormed() },
  };
}

function orReason<T extends object>(attempt: () => T | Promise<T>): Promise<T | string> {
  return Promise.resolve().then(attempt).catch(messageOf);
}
