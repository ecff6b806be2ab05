import { z } from 'zod';
import { resourcesSchema } from './resources.ts';

const labelKeySchema = z.string().regex(/^[A-Za-z0-9][\w./-]{0,316}$/, 'use the key of a label or taint');
const labelValueSchema = z.string().regex(/^[\w.-]{0,63}$/, 'use up to 63 letters, digits, dots and dashes');

/** In Kubernetes' own words, so that it can be pasted from a manifest. */
export const tolerationSchema = z.strictObject({
  key: labelKeySchema.optional(),
  operator: z.enum(['Equal', 'Exists']).optional(),
  value: labelValueSchema.optional(),
  effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']).optional(),
  tolerationSeconds: z.int().optional(),
});
export type Toleration = z.infer<typeof tolerationSchema>;

export const imageSchema = z
  .string()
  .regex(/^[A-Za-z0-9][\w./:@-]{0,511}$/, 'use an image reference, such as node:24');

/** What a profile may say of its jobs' pods. Null leaves it to the installation. */
export const podFields = {
  image: imageSchema.nullable(),
  resources: resourcesSchema.nullable(),
  node_selector: z.record(labelKeySchema, labelValueSchema).nullable(),
  tolerations: z.array(tolerationSchema).max(50).nullable(),
  runtime_class_name: z
    .string()
    .regex(/^[a-z0-9][a-z0-9.-]{0,252}$/, 'use the name of a RuntimeClass')
    .nullable(),
};

/** What the chart tells a worker of job pods, as JSON in AMELIA_KUBERNETES. */
export const kubernetesSettingsSchema = z.strictObject({
  /** Where job pods run. */
  namespace: z.string().min(1),
  /** The value of the pods' `app.kubernetes.io/instance` label. */
  instance: z.string().min(1),
  service_account: z.string().min(1),
  /** Amelia's own image, for the sidecar and for the init container that brings the runner. */
  amelia_image: imageSchema,
  image_pull_policy: z.enum(['Always', 'IfNotPresent', 'Never']),
  image_pull_secrets: z.array(z.string()),
  /** The name of the gateway's Service, which the worker resolves for the pod. */
  gateway_host: z.string().min(1),
  /** A Secret in `namespace` with the sidecar's `tls.crt`, `tls.key` and `ca.crt`. */
  sidecar_secret: z.string().min(1),
  /** A folder with the worker's own `tls.crt`, `tls.key` and `ca.crt`. */
  tls_directory: z.string().min(1),
  sidecar_resources: resourcesSchema,
  /** The user and group that all of a pod's containers run as. */
  run_as_user: z.int().min(1),
  workspace_size: z.string().min(1),
  deadline_seconds: z.int().min(1),
  /** How long a pod may take to be admitted, scheduled, pulled and started. */
  start_timeout_seconds: z.int().min(1),
  /** Absent where there is no warm pool. */
  warm_pool: z
    .strictObject({
      /** A ConfigMap in `namespace`, with the pool's `size` and `revision`. */
      config_map: z.string().min(1),
      /** Of the values that this worker was started with. Only workers of the ConfigMap's own fill the pool. */
      revision: z.string().min(1),
    })
    .optional(),
  /** For what a profile leaves open. */
  defaults: z.strictObject({ ...podFields, image: imageSchema, resources: resourcesSchema }),
});
export type KubernetesSettings = z.infer<typeof kubernetesSettingsSchema>;

/** The labels of every job pod, by which the chart's network policies know it. */
export const JOB_POD_LABELS = { 'app.kubernetes.io/name': 'amelia', 'app.kubernetes.io/component': 'job' };

export const SIDECAR_PORTS = {
  /** On loopback: the job's routes and its model. */
  proxy: 8431,
  /** On loopback: the HTTP proxy for allowed hosts. */
  egress: 8432,
  /** The only one open to the network: mutual TLS, for workers. */
  link: 8433,
  /** On loopback, in a warm pod: it holds the runner's connection, and closes once the proxy is open. */
  waitingRoom: 8434,
} as const;

/** Set in the containers of a pod that is started before its job exists. */
export const WARM_POD_VARIABLE = 'AMELIA_WARM_POD';

/** The names in the two certificates of the link between a worker and a sidecar. */
export const LINK_NAMES = { worker: 'amelia-worker', sidecar: 'amelia-sidecar' } as const;
