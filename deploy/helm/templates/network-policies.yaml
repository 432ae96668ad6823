{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
{{- range $kind, $_ := .Values.processes }}
{{- $process := dict "root" $ "kind" $kind }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "tarn.metadata" $process | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "tarn.selector" $process | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    {{- if eq $kind "gateway" }}
    - ports: [{port: {{ include "tarn.gatewayPort" $process }}}]
      {{- with $policy.gatewayFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- else }}
    - ports: [{port: http}]
      from:
        - podSelector:
            matchLabels: {{- include "tarn.selector" (dict "root" $ "kind" "gateway") | nindent 14 }}
        {{- with $policy.servicesFrom }}{{ toYaml . | nindent 8 }}{{ end }}
    {{- end }}
  {{- with $policy.egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- if eq $kind "gateway" }}
    - ports: [{port: 8080}]
      to:
        - podSelector:
            matchLabels: {{- include "tarn.release" $process | nindent 14 }}
    {{- end }}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
