{{- $process := dict "root" . "kind" "gateway" -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "tarn.metadata" $process | nindent 2 }}
spec:
  replicas: {{ .Values.processes.gateway.replicas }}
  selector:
    matchLabels: {{- include "tarn.selector" $process | nindent 6 }}
  template: {{- include "tarn.pod" $process | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "tarn.metadata" $process | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "tarn.selector" $process | nindent 4 }}
  ports:
    - name: {{ include "tarn.gatewayPort" $process }}
      port: {{ .Values.service.port }}
      targetPort: {{ include "tarn.gatewayPort" $process }}
      {{- if not .Values.service.tlsSecret }}
      # So that a proxy speaks HTTP/2 to it, which gRPC needs.
      appProtocol: kubernetes.io/h2c
      {{- end }}
