import {
  type KubernetesSettings,
  type Profile,
  type Resources,
  type RunnerEnvironment,
  SIDECAR_PORTS,
  type SidecarEnvironment,
  WARM_POD_VARIABLE,
} from '@amelia/contracts';
import type { V1Container, V1EnvVar, V1Pod, V1VolumeMount } from '@kubernetes/client-node';
import { shellEgressEnvironment } from '../closed-network.ts';
import { GIT_CONFIG, UNATTENDED } from '../unattended.ts';
import { installationLabels } from './pod-labels.ts';

export const CONTAINERS = { sidecar: 'sidecar', kit: 'kit', runner: 'runner' } as const;

const MOUNT_PATHS = {
  kit: '/amelia/kit',
  trust: '/amelia/trust',
  link: '/amelia/link',
  work: '/workspace',
  home: '/home/amelia',
  tmp: '/tmp',
};
const CA_FILE = `${MOUNT_PATHS.trust}/ca.crt`;

/** It opens a proxy that only this pod's own containers can reach, so it need be no secret. */
const PLACEHOLDER_KEY = 'amelia-placeholder';

const GRACE_SECONDS = 5;

const WARM = { [WARM_POD_VARIABLE]: 'true' };

/** All of a profile that bears on a pod. */
export type PodWishes = Pick<
  Profile,
  'image' | 'resources' | 'node_selector' | 'tolerations' | 'runtime_class_name'
>;

export interface PodOrder {
  readonly name: string;
  readonly labels: Record<string, string>;
  readonly profile: PodWishes;
  readonly gatewayAddress: string;
  readonly runnerSettings: Record<string, string>;
  /** It has time to get ready for a job. */
  readonly isWarm?: boolean;
}

/** A job's pod. Nothing in it is secret or says what the job is: the worker hands that to the sidecar. */
export function podFor(order: PodOrder, settings: KubernetesSettings): V1Pod {
  const { profile } = order;
  const { defaults, run_as_user, workspace_size } = settings;
  return {
    metadata: { name: order.name, labels: { ...installationLabels(settings.instance), ...order.labels } },
    spec: {
      restartPolicy: 'Never',
      activeDeadlineSeconds: settings.deadline_seconds,
      terminationGracePeriodSeconds: GRACE_SECONDS,
      serviceAccountName: settings.service_account,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      // Nothing listens there, so a lookup fails at once where a dropped packet would keep it waiting.
      dnsPolicy: 'None',
      dnsConfig: { nameservers: ['127.0.0.1'] },
      securityContext: {
        runAsNonRoot: true,
        runAsUser: run_as_user,
        runAsGroup: run_as_user,
        fsGroup: run_as_user,
        seccompProfile: { type: 'RuntimeDefault' },
      },
      imagePullSecrets: settings.image_pull_secrets.map((name) => ({ name })),
      nodeSelector: profile.node_selector ?? defaults.node_selector ?? undefined,
      tolerations: profile.tolerations ?? defaults.tolerations ?? undefined,
      runtimeClassName: profile.runtime_class_name ?? defaults.runtime_class_name ?? undefined,
      // The sidecar comes first, to check the network while the kit is copied.
      initContainers: [sidecar(order, settings), kit(settings)].map(confined),
      containers: [confined(runner(order, settings))],
      volumes: [
        ...['kit', 'trust'].map((name) => ({ name, emptyDir: {} })),
        ...['work', 'home', 'tmp'].map((name) => ({ name, emptyDir: { sizeLimit: workspace_size } })),
        { name: 'link', secret: { secretName: settings.sidecar_secret, defaultMode: 0o440 } },
      ],
    },
  };
}

function sidecar({ gatewayAddress, isWarm }: PodOrder, settings: KubernetesSettings): V1Container {
  const environment: Omit<SidecarEnvironment, 'AMELIA_POD_UID'> = {
    AMELIA_GATEWAY_ADDRESS: gatewayAddress,
    AMELIA_PROXY_KEY: PLACEHOLDER_KEY,
    AMELIA_LINK_DIR: MOUNT_PATHS.link,
    AMELIA_CA_FILE: CA_FILE,
  };
  return {
    ...ownContainer(CONTAINERS.sidecar, settings),
    restartPolicy: 'Always',
    // A relay's garbage dies young, and a small nursery keeps the process small.
    command: ['node', '--max-semi-space-size=2', '/opt/amelia/dist/sidecar.js'],
    env: [
      ...variables({ ...environment, ...(isWarm && WARM) }),
      { name: 'AMELIA_POD_UID', valueFrom: { fieldRef: { fieldPath: 'metadata.uid' } } },
    ],
    ports: [{ name: 'link', containerPort: SIDECAR_PORTS.link }],
    volumeMounts: [mount('trust'), mount('link', { readOnly: true })],
  };
}

/** Brings the runner, with its own Node and git, to an image that was not built for it. */
function kit(settings: KubernetesSettings): V1Container {
  const script = `cp -R /opt/amelia/kit/. ${MOUNT_PATHS.kit}/ && printf %s "$1" > ${MOUNT_PATHS.home}/.gitconfig`;
  return {
    ...ownContainer(CONTAINERS.kit, settings),
    command: ['sh', '-c', script, 'sh', GIT_CONFIG],
    volumeMounts: [mount('kit'), mount('home')],
  };
}

function runner(
  { profile, runnerSettings, isWarm }: PodOrder,
  { defaults }: KubernetesSettings,
): V1Container {
  const protocol: RunnerEnvironment = {
    AMELIA_PROXY_URL: `http://127.0.0.1:${SIDECAR_PORTS.proxy}`,
    AMELIA_PROXY_KEY: PLACEHOLDER_KEY,
    AMELIA_WORK_DIR: MOUNT_PATHS.work,
  };
  return {
    name: CONTAINERS.runner,
    image: profile.image ?? defaults.image,
    command: [`${MOUNT_PATHS.kit}/runner`],
    workingDir: MOUNT_PATHS.work,
    env: variables({
      ...UNATTENDED,
      ...shellEgressEnvironment(CA_FILE),
      ...runnerSettings,
      ...protocol,
      ...(isWarm && WARM),
      HOME: MOUNT_PATHS.home,
    }),
    resources: resourcesFor(profile.resources ?? {}, defaults.resources),
    volumeMounts: [
      ...(['work', 'home', 'tmp'] as const).map((name) => mount(name)),
      ...(['kit', 'trust'] as const).map((name) => mount(name, { readOnly: true })),
    ],
  };
}

/**
 * A profile that names a resource decides it, and the others keep the installation's amounts. A request with no
 * limit of its own becomes the limit too, so that it cannot exceed the default one or go without.
 */
function resourcesFor({ requests = {}, limits = {} }: Resources, defaults: Resources): Resources {
  const undecided = Object.entries(defaults.requests ?? {}).filter(([name]) => !(name in limits));
  return {
    requests: { ...Object.fromEntries(undecided), ...requests },
    limits: { ...defaults.limits, ...requests, ...limits },
  };
}

function ownContainer(name: string, settings: KubernetesSettings): V1Container {
  return {
    name,
    image: settings.amelia_image,
    imagePullPolicy: settings.image_pull_policy,
    resources: settings.sidecar_resources,
  };
}

function confined(container: V1Container): V1Container {
  return {
    ...container,
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
    },
  };
}

function mount(name: keyof typeof MOUNT_PATHS, options: { readOnly?: boolean } = {}): V1VolumeMount {
  return { name, mountPath: MOUNT_PATHS[name], ...options };
}

function variables(values: Record<string, string>): V1EnvVar[] {
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}
