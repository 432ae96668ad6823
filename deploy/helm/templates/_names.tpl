{{/* The templates of this chart take a process: (dict "root" $ "kind" "job-service"). */}}

{{/* A StatefulSet's name may have 52 characters. */}}
{{- define "tarn.name" -}}
{{- if gt (len .root.Release.Name) 38 }}{{ fail "The release's name may have at most 38 characters." }}{{ end -}}
{{ .root.Release.Name }}-{{ .kind }}
{{- end }}

{{- define "tarn.release" -}}
app.kubernetes.io/name: tarn
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
{{- end }}

{{- define "tarn.selector" -}}
{{ include "tarn.release" . }}
app.kubernetes.io/component: {{ .kind }}
{{- end }}

{{- define "tarn.metadata" -}}
name: {{ include "tarn.name" . }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "tarn.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end }}

{{/* Each replica's own address, since the gateway stays with one until it fails. */}}
{{- define "tarn.replicas" -}}
{{- $name := include "tarn.name" . }}
{{- $addresses := list }}
{{- range until (int (get .root.Values.processes .kind).replicas) }}
{{- $addresses = append $addresses (printf "%s-%d.%s.%s.svc.%s:8080" $name . $name $.root.Release.Namespace $.root.Values.clusterDomain) }}
{{- end }}
{{- join "," $addresses }}
{{- end }}

{{- define "tarn.gatewayPort" -}}
{{ if .root.Values.service.tlsSecret }}https{{ else }}http{{ end }}
{{- end }}
