apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "amelia.jobsMetadata" (list $ "job") | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "amelia.jobsMetadata" (list $ "worker") | nindent 2 }}
rules:
  - apiGroups: ['']
    resources: [pods]
    verbs: [create, get, list, watch, patch, delete]
  - apiGroups: ['']
    resources: [events]
    verbs: [list]
  {{- if include "amelia.warmPods" . }}
  # To take turns at making warm pods.
  - apiGroups: ['']
    resources: [configmaps]
    resourceNames: [{{ include "amelia.name" . }}-warm-pool]
    verbs: [get, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "amelia.jobsMetadata" (list $ "worker") | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "amelia.name" . }}-worker
subjects:
  - kind: ServiceAccount
    name: {{ include "amelia.name" . }}-worker
    namespace: {{ quote .Release.Namespace }}
