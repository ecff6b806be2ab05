{{- define "amelia.serviceEnv" -}}
- { name: HOME, value: /home/amelia }
- { name: AMELIA_DATA_DIR, value: /var/lib/amelia }
- { name: AMELIA_SANDBOX, value: kubernetes }
- { name: AMELIA_RELEASE_NAMESPACE, value: {{ quote .Release.Namespace }} }
- { name: AMELIA_LOG_LEVEL, value: {{ .Values.logLevel }} }
- { name: AMELIA_STARTUP_WAIT_SECONDS, value: {{ int .Values.startupWaitSeconds | quote }} }
{{ include "amelia.secretEnv" (list $ "AMELIA_TOKEN" "token") }}
{{- if .Values.postgresql.enabled }}
{{ include "amelia.secretEnv" (list $ "PGPASSWORD" "postgresql") }}
- name: AMELIA_DATABASE_URL
  value: postgres://amelia@{{ include "amelia.name" . }}-postgresql:5432/amelia
{{- else }}
{{ include "amelia.secretEnv" (list $ "AMELIA_DATABASE_URL" "external-database") }}
{{- end }}
{{- if .Values.valkey.enabled }}
{{ include "amelia.secretEnv" (list $ "VALKEY_PASSWORD" "valkey") }}
- name: AMELIA_REDIS_URL
  value: redis://:$(VALKEY_PASSWORD)@{{ include "amelia.name" . }}-valkey:6379
{{- else }}
{{ include "amelia.secretEnv" (list $ "AMELIA_REDIS_URL" "external-redis") }}
{{- end }}
{{- end }}

{{- define "amelia.trustEnv" -}}
- { name: NODE_EXTRA_CA_CERTS, value: /etc/amelia/extra-cas/ca.crt }
- { name: GIT_SSL_CAINFO, value: /tmp/ca-bundle.crt }
{{- end }}

{{/* Takes a container's variables. Server-side apply refuses a name that is given twice. */}}
{{- define "amelia.lastOfEachName" -}}
{{- $names := list }}
{{- $byName := dict }}
{{- range . }}
  {{- $names = append $names .name }}
  {{- $_ := set $byName .name . }}
{{- end }}
{{- $variables := list }}
{{- range uniq $names }}{{ $variables = append $variables (get $byName .) }}{{ end }}
{{- toYaml $variables }}
{{- end }}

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
