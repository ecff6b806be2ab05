{{- with include "amelia.warmPods" . }}
# Workers fill the pool to this order. It owns the pods that no job has claimed, so they go when it does.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "amelia.jobsMetadata" (list $ "warm-pool") | nindent 2 }}
data:
  size: {{ quote . }}
  revision: {{ include "amelia.podRevision" $ | quote }}
{{- end }}
