import { readFile } from 'node:fs/promises';
import type { Finding, Handover, KubernetesSettings, Profile } from '@amelia/contracts';
import { hostPatternOf, modelHostsOf, signJobToken } from '@amelia/network';
import { KubeConfig } from '@kubernetes/client-node';
import type { JobStandings, Sandbox, SandboxProvider, SandboxRequest } from '../sandbox.ts';
import { runnerSettingsIn } from '../unattended.ts';
import { ApiRequests } from './api-requests.ts';
import { checkPods } from './check.ts';
import type { Cluster } from './cluster.ts';
import { JobPod } from './job-pod.ts';
import { removeIfOrphan } from './orphans.ts';
import { installationLabels } from './pod-labels.ts';
import { Pods } from './pods.ts';
import { PoolOrders } from './warm/pool-orders.ts';
import { WarmPods } from './warm/warm-pods.ts';

export interface KubernetesSandboxOptions {
  readonly settings: KubernetesSettings;
  readonly gatewayKey: string;
  /** The worker's own environment. */
  readonly variables: NodeJS.ProcessEnv;
}

/** Runs each job in a pod of its own, which holds no secret, has a closed network and outlives its worker. */
export class KubernetesSandboxes implements SandboxProvider {
  readonly pool: WarmPods | undefined;
  readonly #options: KubernetesSandboxOptions;
  readonly #cluster: Cluster;

  constructor(options: KubernetesSandboxOptions) {
    const { settings, variables } = options;
    const config = new KubeConfig();
    config.loadFromCluster();
    this.#options = options;
    const requests = new ApiRequests();
    const cluster = {
      settings,
      pods: new Pods(config, requests, settings.namespace),
      runnerSettings: runnerSettingsIn(variables),
    };
    const { warm_pool, namespace } = settings;
    this.pool =
      warm_pool &&
      new WarmPods(cluster, new PoolOrders(config, requests, { namespace, name: warm_pool.config_map }));
    this.#cluster = { ...cluster, pool: this.pool };
  }

  async start(request: SandboxRequest): Promise<Sandbox> {
    return new JobPod(this.#cluster, request, await this.#handover(request));
  }

  async collect(jobs: JobStandings): Promise<void> {
    const { pods, settings } = this.#cluster;
    for (const pod of await pods.list(installationLabels(settings.instance))) {
      if (!pod.metadata?.deletionTimestamp) await removeIfOrphan(pods, pod, jobs);
    }
  }

  check(profile: Profile): Promise<Finding[]> {
    return checkPods(this.#cluster, profile);
  }

  async #handover({ runId, jobId, fence, grant, mcp, egress }: SandboxRequest): Promise<Handover> {
    const { settings, gatewayKey, variables } = this.#options;
    const mcpHosts = mcp.map(({ url }) => hostPatternOf(url));
    const claims = {
      run_id: runId,
      job_id: jobId,
      hosts: [...egress.hosts, ...modelHostsOf(grant), ...mcpHosts],
    };
    const longestLifeSeconds = settings.start_timeout_seconds + settings.deadline_seconds;
    const authorities = variables.NODE_EXTRA_CA_CERTS;
    return {
      fence,
      model: grant,
      mcp: [...mcp],
      egress,
      gateway_token: await signJobToken(claims, gatewayKey, longestLifeSeconds),
      trusted_certificates: authorities ? await readFile(authorities, 'utf8') : null,
    };
  }
}
