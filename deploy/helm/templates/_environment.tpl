{{- define "tarn.environment" -}}
{{- $values := .root.Values -}}
- name: TARN_OIDC_ISSUER
  value: {{ required "Set keycloak.issuer, such as https://id.example.com/realms/tarn." $values.keycloak.issuer | quote }}
{{- if $values.keycloak.trustStoreSecret }}
- {name: JAVA_TOOL_OPTIONS, value: -Djavax.net.ssl.trustStore=/etc/tarn/trust/truststore.jks}
{{- end }}
{{- with $values.metricsSecret }}
- name: TARN_METRICS_TOKEN
  valueFrom: {secretKeyRef: {name: {{ quote . }}, key: token}}
{{- end }}
{{- if and $values.encryptionSecret (eq .kind "node-service") }}
- name: TARN_SECRETS_KEY
  valueFrom: {secretKeyRef: {name: {{ quote $values.encryptionSecret }}, key: key}}
{{- end }}
{{- if eq .kind "gateway" }}
{{ include "tarn.gatewayEnvironment" . }}
{{- else }}
- name: TARN_INSTANCE
  valueFrom: {fieldRef: {fieldPath: metadata.name}}
{{ include "tarn.postgresEnvironment" . }}
{{ include "tarn.kafkaEnvironment" $values.kafka }}
{{- end }}
{{- range $name, $value := $values.settings }}
- {name: {{ quote $name }}, value: {{ replace "$" "$$" $value | quote }}}
{{- end }}
{{- with (get $values.processes .kind).env }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "tarn.gatewayEnvironment" -}}
{{- $values := .root.Values -}}
- name: TARN_PUBLIC_URL
  value: {{ required "Set publicUrl, the address at which browsers reach the gateway." $values.publicUrl | quote }}
- name: TARN_OIDC_CLIENT_SECRET
  valueFrom:
    secretKeyRef:
      name: {{ required "Set keycloak.secret to a Secret that has client-secret." $values.keycloak.secret | quote }}
      key: client-secret
{{- range keys (omit $values.processes "gateway") | sortAlpha }}
- name: TARN_{{ upper . | replace "-" "_" }}
  value: {{ include "tarn.replicas" (dict "root" $.root "kind" .) | quote }}
{{- end }}
{{- if $values.service.tlsSecret }}
- {name: TARN_TLS_PORT, value: "8443"}
- {name: TARN_TLS_CERTIFICATE, value: /etc/tarn/tls/tls.crt}
- {name: TARN_TLS_KEY, value: /etc/tarn/tls/tls.key}
{{- end }}
{{- end }}

{{- define "tarn.postgresEnvironment" -}}
{{- $postgres := .root.Values.postgres }}
{{- $name := print $postgres.prefix (replace "-" "_" .kind) }}
{{- $url := printf "postgresql://%s:%d/%s" (required "Set postgres.host." $postgres.host) (int $postgres.port) $name -}}
- {name: TARN_DATABASE_USER, value: {{ $name }}}
- name: TARN_DATABASE_PASSWORD
  valueFrom:
    secretKeyRef:
      name: {{ required "Set postgres.secret to a Secret that has each service's password." $postgres.secret | quote }}
      key: {{ .kind }}
{{- if $postgres.caSecret }}
- {name: TARN_DATABASE_URL, value: "{{ $url }}?sslmode=verify-full&sslrootcert=/etc/tarn/postgres/ca.crt"}
# The reactive client does not know JDBC's parameters.
- {name: QUARKUS_DATASOURCE_REACTIVE_URL, value: {{ quote $url }}}
- {name: QUARKUS_DATASOURCE_REACTIVE_POSTGRESQL_SSL_MODE, value: verify-full}
- {name: QUARKUS_DATASOURCE_REACTIVE_HOSTNAME_VERIFICATION_ALGORITHM, value: HTTPS}
- {name: QUARKUS_DATASOURCE_REACTIVE_TRUST_CERTIFICATE_PEM, value: "true"}
- {name: QUARKUS_DATASOURCE_REACTIVE_TRUST_CERTIFICATE_PEM_CERTS, value: /etc/tarn/postgres/ca.crt}
{{- else }}
- {name: TARN_DATABASE_URL, value: {{ quote $url }}}
{{- end }}
{{- end }}

{{- define "tarn.kafkaEnvironment" -}}
- name: KAFKA_BOOTSTRAP_SERVERS
  value: {{ required "Set kafka.bootstrapServers." .bootstrapServers | quote }}
- {name: KAFKA_SECURITY_PROTOCOL, value: {{ .securityProtocol }}}
{{- if hasPrefix "SASL" .securityProtocol }}
- {name: KAFKA_SASL_MECHANISM, value: {{ quote .saslMechanism }}}
- name: KAFKA_SASL_JAAS_CONFIG
  valueFrom:
    secretKeyRef:
      name: {{ required "Set kafka.secret to a Secret that has sasl.jaas.config." .secret | quote }}
      key: sasl.jaas.config
{{- end }}
{{- if .caSecret }}
{{- if not (hasSuffix "SSL" .securityProtocol) }}{{ fail "kafka.caSecret is set, and kafka.securityProtocol has no TLS." }}{{ end }}
- {name: KAFKA_SSL_TRUSTSTORE_TYPE, value: PEM}
- {name: KAFKA_SSL_TRUSTSTORE_LOCATION, value: /etc/tarn/kafka/ca.crt}
{{- end }}
{{- end }}
