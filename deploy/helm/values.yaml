# See docs/reference/deploying.md, and example-values.yaml. Each "secret" is the name of a Secret in the release's namespace.

image:
  # Required. The images are REPOSITORY/gateway:TAG and so on, as deploy/images/build makes them.
  repository: ""
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required. The address at which browsers reach the gateway, with no path.
publicUrl: ""

service:
  type: ClusterIP
  port: 8080
  annotations: {}
  # With tls.crt and tls.key, the gateway serves TLS. Without it, put a proxy that does in front.
  tlsSecret: ""

postgres:
  # Required.
  host: ""
  port: 5432
  # Each service has a database, and a role that owns it, named as in tarn_pool_service.
  prefix: tarn_
  # Required. Has each role's password, under pool-service, node-service, job-service and event-service.
  secret: ""
  # With ca.crt, connections use TLS and check the server's name. Without it they are not encrypted.
  caSecret: ""

kafka:
  # Required.
  bootstrapServers: ""
  securityProtocol: SASL_SSL
  saslMechanism: SCRAM-SHA-512
  # Required with SASL. Has sasl.jaas.config.
  secret: ""
  # Has ca.crt. Without it the brokers' certificates are checked against Java's authorities.
  caSecret: ""

keycloak:
  # Required, and the same for browsers and for pods, such as https://id.example.com/realms/tarn.
  issuer: ""
  # Required. Has client-secret, that of the client tarn-gateway.
  secret: ""
  # Has truststore.jks, which takes the place of Java's authorities, for webhooks too.
  trustStoreSecret: ""

# Has token, with which Prometheus scrapes.
metricsSecret: ""

# Has key, with which node-service encrypts projects' secrets. Without it, none can be stored.
encryptionSecret: ""

# Settings for all five processes, as text: {TARN_JOBS_RETENTION: 180d}.
settings: {}

# Each also takes env, volumes and volumeMounts, in Kubernetes' own forms.
processes:
  gateway:
    replicas: 1
    resources: &resources
      requests: {cpu: 250m, memory: 768Mi}
      limits: {memory: 1280Mi}
  pool-service: {replicas: 2, resources: *resources}
  node-service: {replicas: 2, resources: *resources}
  job-service: {replicas: 2, resources: *resources}
  event-service: {replicas: 2, resources: *resources}

networkPolicy:
  enabled: true
  # The peers that may reach the gateway; with none, all may.
  gatewayFrom: []
  # The peers that may reach the services besides the gateway, such as Prometheus.
  servicesFrom: []
  # Rules for PostgreSQL, Kafka, Keycloak and webhooks' receivers. With any, all else but DNS is barred.
  egress: []

clusterDomain: cluster.local
podAnnotations: {}
nodeSelector: {}
tolerations: []
