{{- range $kind, $_ := .Values.processes }}
{{- $process := dict "root" $ "kind" $kind }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "tarn.metadata" $process | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "tarn.selector" $process | nindent 6 }}
{{- end }}
