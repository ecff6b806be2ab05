import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import {
  RELAY_PATHS,
  type RunnerEnvironment,
  SIDECAR_PORTS,
  type StartEgress,
  type StartProxy,
} from '@amelia/contracts';
import { modelHostsOf } from '@amelia/network';
import { withBaseAt } from '../base-at.ts';
import { shellEgressEnvironment } from '../closed-network.ts';
import type { SandboxRequest } from '../sandbox.ts';
import { GIT_CONFIG, runnerSettingsIn, UNATTENDED } from '../unattended.ts';
import { keysKept, keysPassed } from './model-way.ts';
import type { Offer } from './tunnel-server.ts';

export interface OfferOptions {
  /** Holds the runner, the relay and the proxy. */
  readonly bundleFolder: string;
  readonly startProxy: StartProxy;
  readonly startEgress: StartEgress;
}

/** Starts a job's proxies, which `resources` closes, and says what its sandbox is to run. */
export async function offerFor(
  request: SandboxRequest,
  options: OfferOptions,
  resources: AsyncDisposableStack,
): Promise<Offer> {
  const { runId, jobId, profile, grant, source } = request;
  const host = withBaseAt(RELAY_PATHS.base, request.host);
  const model = profile.pass_keys
    ? keysPassed(request, host)
    : await keysKept(request, host, options.startProxy);
  resources.defer(() => model.close());
  const egress = await options.startEgress({
    runId,
    jobId,
    grant: request.egress,
    modelHosts: modelHostsOf(grant),
    onRefusal: (refusal) => host.refused(refusal),
  });
  resources.defer(() => egress.close());

  const beside = model.program
    ? [{ name: model.program, environment: { AMELIA_PROXY_KEY: model.placeholderKey } }]
    : [];
  return {
    order: {
      files: {
        [RELAY_PATHS.certificate]: egress.certificatePem,
        [`${RELAY_PATHS.home}/.gitconfig`]: GIT_CONFIG,
        [`${RELAY_PATHS.programs}/package.json`]: '{ "type": "module" }\n',
      },
      programs: [{ name: 'runner', environment: runnerEnvironment(model.placeholderKey) }, ...beside],
    },
    ports: new Map<number, () => Duplex>([
      [model.port, model.open],
      [SIDECAR_PORTS.egress, () => connect({ path: egress.socketPath, allowHalfOpen: true })],
    ]),
    programs: {
      folder: options.bundleFolder,
      entries: ['runner.js', 'runner', ...beside.map(({ name }) => `${name}.js`)],
    },
    baseFolder: source.url,
  };
}

function runnerEnvironment(placeholderKey: string): Record<string, string> {
  const protocol: RunnerEnvironment = {
    AMELIA_PROXY_URL: `http://127.0.0.1:${SIDECAR_PORTS.proxy}`,
    AMELIA_PROXY_KEY: placeholderKey,
    AMELIA_WORK_DIR: RELAY_PATHS.work,
  };
  return {
    ...UNATTENDED,
    ...shellEgressEnvironment(RELAY_PATHS.certificate),
    ...runnerSettingsIn(process.env),
    ...protocol,
    AMELIA_LIFELINE: 'stdin',
    AMELIA_OWN_FILE_SYSTEM: 'true',
    HOME: RELAY_PATHS.home,
  };
}
