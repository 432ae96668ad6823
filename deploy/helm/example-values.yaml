image:
  repository: registry.example.com/tarn

publicUrl: https://tarn.example.com

service:
  type: LoadBalancer
  port: 443
  tlsSecret: tarn-tls

postgres:
  host: postgres.example.com
  secret: tarn-postgres
  caSecret: postgres-ca

kafka:
  bootstrapServers: kafka.example.com:9093
  secret: tarn-kafka
  caSecret: kafka-ca

keycloak:
  issuer: https://id.example.com/realms/tarn
  secret: tarn-keycloak

metricsSecret: tarn-metrics
encryptionSecret: tarn-encryption

settings:
  TARN_BILLING_CURRENCY: EUR

networkPolicy:
  servicesFrom:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
  egress:
    - to: [{ipBlock: {cidr: 192.0.2.0/24}}]
      ports: [{port: 5432}, {port: 9093}, {port: 443}]
