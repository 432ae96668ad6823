{{- define "tarn.pod" -}}
{{- $values := .root.Values }}
{{- $process := get $values.processes .kind }}
{{- $gateway := eq .kind "gateway" }}
{{- /* Only the keys that are needed are mounted, since an authority's Secret may hold its private key too. */}}
{{- $files := dict "trust" (list $values.keycloak.trustStoreSecret "truststore.jks") }}
{{- if $gateway }}
{{- $_ := set $files "tls" (list $values.service.tlsSecret "tls.crt" "tls.key") }}
{{- else }}
{{- $_ := set $files "postgres" (list $values.postgres.caSecret "ca.crt") }}
{{- $_ := set $files "kafka" (list $values.kafka.caSecret "ca.crt") }}
{{- end -}}
metadata:
  labels: {{- include "tarn.selector" . | nindent 4 }}
  annotations: {{ toJson $values.podAnnotations }}
spec:
  automountServiceAccountToken: false
  # A Service named kafka would otherwise give the Kafka client a property, KAFKA_PORT.
  enableServiceLinks: false
  imagePullSecrets: {{ toJson $values.image.pullSecrets }}
  nodeSelector: {{ toJson $values.nodeSelector }}
  tolerations: {{ toJson $values.tolerations }}
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "tarn.selector" . | nindent 10 }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: {{ .kind }}
      image: "{{ required "Set image.repository to where you pushed the images." $values.image.repository }}/{{ .kind }}:{{ $values.image.tag | default .root.Chart.AppVersion }}"
      imagePullPolicy: {{ $values.image.pullPolicy }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      resources: {{ toJson $process.resources }}
      env: {{- include "tarn.environment" . | nindent 8 }}
      ports:
        - {name: http, containerPort: 8080}
        {{- if and $gateway $values.service.tlsSecret }}
        - {name: https, containerPort: 8443}
        {{- end }}
      # A service migrates its database before it listens.
      startupProbe:
        httpGet: {path: /q/health/live, port: http}
        periodSeconds: 2
        timeoutSeconds: 2
        failureThreshold: 300
      livenessProbe:
        httpGet: {path: /q/health/live, port: http}
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /q/health/ready, port: http}
        periodSeconds: 5
        timeoutSeconds: 5
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        {{- range $name, $secret := $files }}{{ if first $secret }}
        - {name: {{ $name }}, mountPath: /etc/tarn/{{ $name }}, readOnly: true}
        {{- end }}{{ end }}
        {{- with $process.volumeMounts }}{{ toYaml . | nindent 8 }}{{ end }}
  volumes:
    - {name: tmp, emptyDir: {}}
    {{- range $name, $secret := $files }}{{ if first $secret }}
    - name: {{ $name }}
      secret:
        secretName: {{ first $secret | quote }}
        items:
          {{- range rest $secret }}
          - {key: {{ . }}, path: {{ . }}}
          {{- end }}
    {{- end }}{{ end }}
    {{- with $process.volumes }}{{ toYaml . | nindent 4 }}{{ end }}
{{- end }}
