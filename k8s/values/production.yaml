# Your own database and Redis, two of everything, and no generated Secret, so it also suits Argo CD.
# docs/installing.md lists the keys of each Secret. It needs cert-manager, KEDA and the Prometheus Operator.

image:
  repository: registry.example.com/platform/amelia
imagePullSecrets: [registry]

auth:
  existingSecret: api-token
oidc:
  issuer: https://login.example.com
  clientId: amelia
  existingSecret: oidc-client
  groups: { admin: [platform], approver: [leads], member: [engineers] }
models:
  existingSecrets: [model-keys]
github:
  appId: 123456
  existingSecret: github-app
jira:
  url: https://example.atlassian.net
  email: amelia@example.com
  existingSecret: jira
outgoingWebhook:
  existingSecret: slack
link:
  existingWorkerSecret: link-worker
  existingSidecarSecret: link-sidecar

postgresql:
  enabled: false
externalDatabase:
  existingSecret: database
valkey:
  enabled: false
externalRedis:
  existingSecret: redis

api:
  replicas: 2
events:
  replicas: 2
gateway:
  replicas: 2
  existingSecret: gateway-key
workers:
  architect: { replicas: 2, maxReplicas: 4 }
  developer: { replicas: 2, maxReplicas: 10 }
  reviewer: { replicas: 2, maxReplicas: 6 }

jobs:
  # Made beforehand, with the label pod-security.kubernetes.io/enforce=restricted, to hold two of the Secrets.
  namespace:
    name: amelia-jobs
    create: false
  image: registry.example.com/platform/amelia-toolchain:0.2.0
  imagePullSecrets: [registry]
  # Nodes of their own, since no policy stands between a pod and its node.
  nodeSelector: { example.com/pool: agents }
  tolerations:
    - { key: example.com/pool, value: agents, effect: NoSchedule }
  resourceQuota: { pods: 40, limits.memory: 180Gi }

trustedProxies: 1
ingress:
  enabled: true
  host: amelia.example.com
  annotations:
    cert-manager.io/cluster-issuer: letsencrypt

keda:
  enabled: true
serviceMonitor:
  enabled: true
