{{- range $kind, $values := omit .Values.processes "gateway" }}
{{- $process := dict "root" $ "kind" $kind }}
---
# For its pods' lasting names: the gateway calls them by these, and Kafka hands a returning one its partitions at once.
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "tarn.metadata" $process | nindent 2 }}
spec:
  replicas: {{ $values.replicas }}
  serviceName: {{ include "tarn.name" $process }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "tarn.selector" $process | nindent 6 }}
  template: {{- include "tarn.pod" $process | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "tarn.metadata" $process | nindent 2 }}
spec:
  clusterIP: None
  # A service that is not ready because Kafka is down still answers calls.
  publishNotReadyAddresses: true
  selector: {{- include "tarn.selector" $process | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
{{- end }}
