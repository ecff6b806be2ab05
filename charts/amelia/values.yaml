# What the chart generates, it finds again at each upgrade by asking the cluster. `helm template` and Argo CD
# cannot ask, so with those give every generated Secret yourself: see k8s/values/production.yaml.

# Built from k8s/Dockerfile. It also runs the gateway and each job's sidecar.
image:
  repository: amelia
  # Default: the chart's appVersion.
  tag: ''
  # sha256:…, in place of the tag.
  digest: ''
  pullPolicy: IfNotPresent
# Names of Secrets in the release's namespace. Job pods have jobs.imagePullSecrets.
imagePullSecrets: []

# Stops api, events and workers, and leaves the database running, as a restore needs.
paused: false
logLevel: info
# How long a starting process waits for PostgreSQL and Valkey.
startupWaitSeconds: 300
# Instructions for every agent: the global AGENTS.md.
instructions: ''
# Skills for every agent, by name: the text of a SKILL.md, or the texts of several files by their paths.
skills: {}

auth:
  # A Secret with the API's token under `token`. Default: a generated one.
  existingSecret: ''

# Where people and webhooks reach Amelia, with no path. Default: https:// and the ingress's host.
publicUrl: ''
# How many proxies are in front of the api, such as 1 for an ingress. The audit log then has the client's address.
trustedProxies: 0

# Sign-in: see docs/access.md. Only the api gets the client's secret.
oidc:
  issuer: ''
  clientId: ''
  clientSecret: ''
  # A Secret with AMELIA_OIDC_CLIENT_SECRET.
  existingSecret: ''
  scopes: openid profile email
  groupsClaim: groups
  # The groups that have each role. '*' is everyone whom the provider signs in.
  groups: { admin: [], approver: [], member: [], viewer: [] }
  # The claims that hold a person's GitHub login and Jira account.
  githubClaim: ''
  jiraClaim: ''
  sessionHours: 12

# See docs/github.md. Without an App, git.githubToken is used. Only the api gets the webhook's secret.
github:
  # For GitHub Enterprise. Its API is looked for in the usual place.
  url: ''
  apiUrl: ''
  appId: ''
  # The text of the App's .pem file.
  privateKey: ''
  webhookSecret: ''
  # A Secret with AMELIA_GITHUB_APP_PRIVATE_KEY, AMELIA_GITHUB_WEBHOOK_SECRET or both.
  existingSecret: ''

# See docs/jira.md. Only the api gets the webhook's secret.
jira:
  url: ''
  # Where requests go, if not to `url`.
  apiUrl: ''
  # For Cloud, and only for Cloud.
  email: ''
  apiToken: ''
  webhookSecret: ''
  # A Secret with JIRA_API_TOKEN, and JIRA_WEBHOOK_SECRET if there is a webhook.
  existingSecret: ''

# Where workers send alerts, such as a Slack incoming webhook. The address is a secret.
outgoingWebhook:
  url: ''
  # A Secret with AMELIA_OUTGOING_WEBHOOK_URL.
  existingSecret: ''

# For workers alone.
models:
  # By variable, such as OPENROUTER_API_KEY. That or OPENAI_API_KEY also embeds the knowledge library.
  # Helm stores these with the release.
  keys: {}
  # Names of Secrets, each key of which becomes a variable.
  existingSecrets: []
  # For driver vertex, of agents and of embeddings.
  vertex:
    project: ''
    location: global
    # A Secret with a Google credentials file under `credentials.json`. Without one, the workers use their own identity.
    existingSecret: ''

# For the api and the workers, which fetch and push.
git:
  githubToken: ''
  # Each https://user:password@host/path, percent-encoded.
  credentials: []
  # A Secret with GITHUB_TOKEN, AMELIA_GIT_CREDENTIALS or both. The api gets every key in it.
  existingSecret: ''

# Private package registries. A job's sidecar adds these to downloads; the agent never sees them.
registries:
  # Each https://user:password@host/path, or https://:token@host/path for a bearer token.
  credentials: []
  # A Secret with AMELIA_REGISTRY_CREDENTIALS.
  existingSecret: ''

# Certificate authorities that api, workers and sidecars trust besides the public ones. Give one of the two.
extraCAs:
  pem: ''
  existingConfigMap: ''
  existingConfigMapKey: ca.crt

# For api, events and workers, as in a container's `env`. Each of those has an `extraEnv` of its own too.
extraEnv: []

# For every pod of the release but job pods.
pods:
  annotations: {}
  labels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ''

api:
  replicas: 1
  extraEnv: []
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }

# The api serves it at /, to whoever signs in.
console:
  enabled: true

events:
  replicas: 1
  extraEnv: []
  resources:
    requests: { cpu: 50m, memory: 192Mi }
    limits: { memory: 512Mi }

workers:
  extraEnv: []
  # Such as iam.gke.io/gcp-service-account, for Workload Identity.
  serviceAccountAnnotations: {}
  # Each role has a Deployment. `concurrency` is the jobs that one replica runs at once.
  # With KEDA, `replicas` is the fewest and `maxReplicas` the most.
  architect:
    replicas: 1
    maxReplicas: 5
    concurrency: 10
    resources: &worker-resources
      requests: { cpu: 100m, memory: 256Mi }
      limits: { memory: 2Gi }
  developer:
    replicas: 1
    maxReplicas: 5
    concurrency: 10
    resources: *worker-resources
  reviewer:
    replicas: 1
    maxReplicas: 5
    concurrency: 10
    resources: *worker-resources

# The only way out of a job pod.
gateway:
  replicas: 1
  # Hosts and CIDRs that it may reach although their addresses are private, such as an internal registry.
  privateHosts: []
  # How long a stopping gateway lets downloads and model calls finish.
  drainSeconds: 120
  # A Secret with the key that signs job tokens, of 32 characters or more, under `key`. Default: a generated one.
  existingSecret: ''
  extraEnv: []
  resources:
    requests: { cpu: 50m, memory: 64Mi }
    limits: { memory: 256Mi }

# Mutual TLS between workers and sidecars. Give both or neither, each with tls.crt, tls.key and ca.crt.
link:
  # In the release's namespace, with the common name and DNS name amelia-worker.
  existingWorkerSecret: ''
  # In the jobs' namespace, with the common name and DNS name amelia-sidecar.
  existingSidecarSecret: ''

jobs:
  # The chart closes this namespace's network, so nothing else can live in it.
  namespace:
    # Default: amelia-jobs, for a release named amelia.
    name: ''
    create: true
  # What every job may download from. A profile adds to it with --allow-host.
  allowHosts:
    - github.com
    - codeload.github.com
    - raw.githubusercontent.com
    - objects.githubusercontent.com
    - release-assets.githubusercontent.com
    - registry.npmjs.org
    - registry.yarnpkg.com
    - pypi.org
    - files.pythonhosted.org
  # A profile can override these five. The image can be any Linux image with /bin/sh.
  image: node:24-bookworm
  # Both limits are required, here and for the sidecar.
  resources:
    requests: { cpu: 250m, memory: 512Mi }
    limits: { cpu: '2', memory: 4Gi }
  nodeSelector: {}
  tolerations: []
  runtimeClassName: ''
  # Names of Secrets in the jobs' namespace, for this image and for Amelia's.
  imagePullSecrets: []
  sidecarResources:
    requests: { cpu: 50m, memory: 96Mi }
    limits: { cpu: '1', memory: 512Mi }
  runAsUser: 1000
  workspaceSize: 10Gi
  # The longest that a pod lives.
  deadlineSeconds: 21600
  # How long a pod may take to be admitted, scheduled, pulled and started.
  startTimeoutSeconds: 600
  # Pods that wait for a job, so that it starts at once. Each holds `resources` and `sidecarResources` meanwhile.
  warmPods: 0
  # A ResourceQuota's `hard`, such as { pods: 20, limits.memory: 96Gi }.
  resourceQuota: {}

# One replica with no failover, for a trial.
postgresql:
  enabled: true
  image: pgvector/pgvector:pg18
  # A Secret with `password`. Default: a generated one. PostgreSQL reads it only when its volume is new.
  existingSecret: ''
  # These two cannot be changed by an upgrade.
  storageClass: ''
  storageSize: 10Gi
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 2Gi }

# With postgresql.enabled=false: a PostgreSQL that has pgvector. Give an address, or a Secret that holds one.
externalDatabase:
  url: ''
  existingSecret: ''
  existingSecretKey: url

# It stores nothing: the queues are rebuilt from PostgreSQL.
valkey:
  enabled: true
  image: valkey/valkey:9
  # A Secret with `password`, of letters and digits. Default: a generated one.
  existingSecret: ''
  resources:
    requests: { cpu: 50m, memory: 64Mi }
    limits: { memory: 256Mi }

# With valkey.enabled=false: a Valkey or Redis. Give an address, or a Secret that holds one.
externalRedis:
  url: ''
  existingSecret: ''
  existingSecretKey: url

ingress:
  enabled: false
  className: ''
  host: ''
  # A document for the library may have 32 MiB. ingress-nginx needs nginx.ingress.kubernetes.io/proxy-body-size: 32m.
  annotations: {}
  tls:
    # Turn it off only where TLS ends in front of the Ingress: every request carries the token.
    enabled: true
    # Default: amelia-tls, for a release named amelia.
    secretName: ''

# Scales each role's workers on its queued and running jobs. KEDA must be installed.
keda:
  enabled: false
  # Where KEDA runs, which is let through to the bundled PostgreSQL.
  namespace: keda

# The Prometheus Operator must be installed.
serviceMonitor:
  enabled: false
  interval: 30s
  # Those that your Prometheus selects ServiceMonitors by.
  labels: {}
