import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  AmeliaError,
  type Finding,
  findingsOf,
  messageOf,
  type Profile,
  RELAY_FILE,
  SANDBOX_CHECK_SECONDS,
} from '@amelia/contracts';
import { hostPatternOf, modelHostsOf } from '@amelia/network';
import { withLastWords } from '../last-words.ts';
import type { JobStandings, Sandbox, SandboxProvider, SandboxRequest } from '../sandbox.ts';
import { Fleet } from './fleet.ts';
import { offerFor, type OfferOptions } from './job-offer.ts';
import { Hindrance, imageOf, type Platform } from './platform.ts';
import { newReceipt, Receipts } from './receipts.ts';
import { serveRelay } from './tunnel-server.ts';

/** Times the attempt. The worker gives up after four, so a platform gets half a minute to recover. */
const PAUSE_AFTER_FAULT_MS = 3_000;
/** The doctor's machine has no lease. In place of a job's id it has this, and then the time. */
const DOCTOR = 'doctor-';

export interface TunnelledSandboxOptions extends OfferOptions {
  /** Names its receipts and the doctor's findings. */
  readonly kind: string;
  /** Keeps the receipts. Several workers may share it. */
  readonly directory: string;
  /** Called when the platform is first needed, since its SDK takes time to load. */
  readonly platform: () => Promise<Platform>;
}

/**
 * Runs each job on a machine of its own that has no network. All that the job needs, and all that it reports,
 * goes through one stream that the worker opens into that machine.
 */
export class TunnelledSandboxes implements SandboxProvider {
  readonly #options: TunnelledSandboxOptions;
  readonly #fleet: Fleet;
  readonly #relayPath: string;

  constructor(options: TunnelledSandboxOptions) {
    let platform: Promise<Platform> | undefined;
    this.#options = options;
    this.#fleet = new Fleet(
      () => (platform ??= options.platform()),
      new Receipts(options.directory, options.kind),
    );
    this.#relayPath = join(options.bundleFolder, RELAY_FILE);
  }

  async start(request: SandboxRequest): Promise<Sandbox> {
    const { runId, jobId, fence, role, profile, grant, mcp } = request;
    // An earlier one has lost its tunnel or its lease, and can do no harm if it has to wait for the collector.
    await this.#fleet.removeWhere((one) => one.jobId === jobId && one.fence < fence).catch(() => {});

    await using opening = new AsyncDisposableStack();
    const offer = await offerFor(request, this.#options, opening);
    const proxies = opening.move();
    const hire = this.#fleet.hire(newReceipt(jobId, fence), {
      labels: { 'amelia.run': runId, 'amelia.job': jobId, 'amelia.role': role },
      profile,
      relayPath: this.#relayPath,
      openHosts: profile.pass_keys
        ? [...modelHostsOf(grant), ...mcp.map(({ url }) => hostPatternOf(url))]
        : [],
      onWaiting: (message) => request.announce('sandbox_waiting', message),
    });
    const exited = hire.machine.then(
      async (machine) =>
        (await serveRelay(machine.stream, offer)) ?? withLastWords('The sandbox went away', machine.output()),
      async (error: unknown) => {
        if (error instanceof AmeliaError) throw error;
        await sleep(PAUSE_AFTER_FAULT_MS * request.attempt, null, { ref: false });
        return withLastWords('The sandbox did not start', messageOf(error));
      },
    );
    let stopped: Promise<void> | undefined;
    const stop = (): Promise<void> => (stopped ??= proxies.disposeAsync().finally(() => hire.release()));
    return { exited, stop, leave: stop };
  }

  collect(jobs: JobStandings): Promise<void> {
    return this.#fleet.removeWhere(async ({ jobId, fence }) =>
      jobId.startsWith(DOCTOR)
        ? Date.now() - Number(jobId.slice(DOCTOR.length)) > SANDBOX_CHECK_SECONDS * 1_000
        : !(await jobs.isHeld(jobId, fence)),
    );
  }

  /** Starts a machine as a job of this profile would, waits for its relay, and gives it no job. */
  async check(profile: Profile): Promise<Finding[]> {
    const { ok, failed } = findingsOf(this.#options.kind);
    const hire = this.#fleet.hire(newReceipt(`${DOCTOR}${Date.now()}`, 0), {
      labels: { 'amelia.role': 'doctor' },
      profile,
      relayPath: this.#relayPath,
      openHosts: [],
      onWaiting: () => {},
    });
    try {
      await hire.machine;
      return [ok(`A sandbox of ${imageOf(profile)} started, and answered.`), isolationOf(profile)];
    } catch (error) {
      if (error instanceof Hindrance) return [failed(error.problem, error.remedy)];
      return [failed(withLastWords('No sandbox started', messageOf(error)), 'It may pass. Run this again.')];
    } finally {
      await hire.release();
    }
  }
}

function isolationOf({ pass_keys }: Profile): Finding {
  const { ok, warning } = findingsOf('isolation');
  return pass_keys
    ? warning(
        'The profile passes its keys into the sandbox, where an agent can read them and spend them unmetered.',
        'Keep them on the server with --no-pass-keys.',
      )
    : ok('Jobs hold no key, and have no network but the proxy.');
}
