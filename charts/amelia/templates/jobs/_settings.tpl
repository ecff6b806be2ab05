{{/* Empty where there is no pool. An upgrade with --reuse-values may lack the value. */}}
{{- define "amelia.warmPods" -}}
{{- if and .Values.jobs.warmPods (not .Values.paused) }}{{ int .Values.jobs.warmPods }}{{ end -}}
{{- end }}

{{/* Changes with all that a worker makes a pod from. */}}
{{- define "amelia.podRevision" -}}
{{- list (include "amelia.jobPodSettings" .) .Chart.AppVersion .Values.extraEnv .Values.workers.extraEnv | toJson | sha256sum | trunc 16 -}}
{{- end }}

{{/* As kubernetesSettingsSchema in libs/contracts has it. */}}
{{- define "amelia.kubernetesSettings" -}}
{{ include "amelia.jobPodSettings" . }}
{{- if include "amelia.warmPods" . }}
warm_pool:
  config_map: {{ include "amelia.name" . }}-warm-pool
  revision: {{ include "amelia.podRevision" . | quote }}
{{- end }}
{{- end }}

{{- define "amelia.jobPodSettings" -}}
{{- $name := include "amelia.name" . -}}
namespace: {{ include "amelia.jobsNamespace" . | quote }}
instance: {{ quote .Release.Name }}
service_account: {{ $name }}-job
amelia_image: {{ include "amelia.image" . | quote }}
image_pull_policy: {{ .Values.image.pullPolicy }}
gateway_host: {{ $name }}-gateway.{{ .Release.Namespace }}.svc
sidecar_secret: {{ .Values.link.existingSidecarSecret | default (printf "%s-link-sidecar" $name) | quote }}
tls_directory: /etc/amelia/link
{{- with .Values.jobs }}
image_pull_secrets: {{ toJson .imagePullSecrets }}
sidecar_resources: {{ toJson .sidecarResources }}
run_as_user: {{ int .runAsUser }}
workspace_size: {{ quote .workspaceSize }}
deadline_seconds: {{ int .deadlineSeconds }}
start_timeout_seconds: {{ int .startTimeoutSeconds }}
defaults:
  image: {{ quote .image }}
  resources: {{ toJson .resources }}
  node_selector: {{ .nodeSelector | default nil | toJson }}
  tolerations: {{ .tolerations | default nil | toJson }}
  runtime_class_name: {{ .runtimeClassName | default nil | toJson }}
{{- end }}
{{- end }}
