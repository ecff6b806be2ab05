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
