import type { KubernetesSettings } from '@amelia/contracts';
import type { Pods } from './pods.ts';
import type { WarmPods } from './warm/warm-pods.ts';

/** What a worker has for making pods and talking to them. */
export interface Cluster {
  readonly pods: Pods;
  readonly settings: KubernetesSettings;
  readonly runnerSettings: Record<string, string>;
  readonly pool?: WarmPods;
}
