# Tarn's control plane and its three servers on one host. Run ./prepare first: see docs/reference/deploying.md.
#
# The containers share one network namespace. So Keycloak has the same address for a browser as for the services, as
# a token's issuer must, and all but the two published ports are on a loopback that nothing else can reach.
name: tarn

x-member: &member
  network_mode: service:network
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]

# Asks with bash, since Keycloak's image has no HTTP client. The first start builds Keycloak and migrates the databases.
x-ready: &ready
  test: >-
    bash -c 'exec 3<>/dev/tcp/127.0.0.1/$${TARN_HTTP_PORT:-$$KC_HTTP_PORT} &&
    printf "GET $${READY_PATH:-/q/health/ready} HTTP/1.0\r\n\r\n" >&3 && read -r _ status _ <&3 && [ "$$status" = 200 ]'
  interval: 5s
  start_period: 10m

x-tarn: &tarn
  <<: *member
  pull_policy: build
  read_only: true
  # Kafka's client unpacks its compression libraries here.
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  mem_limit: 1280m
  healthcheck: *ready
  env_file: [{path: settings.env, required: false}]
  depends_on:
    postgres: {condition: service_healthy}
    kafka: {condition: service_started}
    keycloak: {condition: service_started}

x-build: &build
  dockerfile: ../../deploy/images/service.Containerfile

x-settings: &settings
  TARN_OIDC_ISSUER: http://127.0.0.1:${KEYCLOAK_PORT:-8081}/realms/tarn
  TARN_METRICS_TOKEN: ${METRICS_TOKEN:?run ./prepare first}

x-service-settings: &service-settings
  <<: *settings
  TARN_HTTP_HOST: 127.0.0.1
  TARN_INSTANCE: compose
  KAFKA_BOOTSTRAP_SERVERS: 127.0.0.1:9092

services:
  # Only holds the namespace, so that any other container can restart alone.
  network:
    image: &postgres docker.io/library/postgres:17.5
    entrypoint: [sleep, infinity]
    init: true
    user: "65534:65534"
    restart: unless-stopped
    ports:
      - 127.0.0.1:${TARN_PORT:-8080}:${TARN_PORT:-8080}
      - 127.0.0.1:${KEYCLOAK_PORT:-8081}:${KEYCLOAK_PORT:-8081}

  postgres:
    <<: *member
    image: *postgres
    command: [postgres, -c, listen_addresses=127.0.0.1, -c, max_connections=300]
    shm_size: 256m
    environment:
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256 --data-checksums --locale=C --encoding=UTF8 --locale-provider=builtin --builtin-locale=C.UTF-8
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./prepare first}
      POOL_DATABASE_PASSWORD: &pool-password ${POOL_DATABASE_PASSWORD:?run ./prepare first}
      NODE_DATABASE_PASSWORD: &node-password ${NODE_DATABASE_PASSWORD:?run ./prepare first}
      JOB_DATABASE_PASSWORD: &job-password ${JOB_DATABASE_PASSWORD:?run ./prepare first}
      EVENT_DATABASE_PASSWORD: &event-password ${EVENT_DATABASE_PASSWORD:?run ./prepare first}
      KEYCLOAK_DATABASE_PASSWORD: &keycloak-password ${KEYCLOAK_DATABASE_PASSWORD:?run ./prepare first}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro,z
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 5s
      retries: 30

  kafka:
    <<: *member
    image: docker.io/apache/kafka:4.1.2
    environment:
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_NODE_ID: "1"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: PLAINTEXT://127.0.0.1:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      # An outbox forgets what was acknowledged, and there is no second replica.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_MESSAGE_MAX_BYTES: "8388608"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "2"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
    volumes:
      - kafka:/var/lib/kafka/data

  keycloak:
    <<: *member
    image: quay.io/keycloak/keycloak:26.7.3
    command: [start, --import-realm]
    # The image gives its heap up to 70% of this, or else of the host's memory.
    mem_limit: 1536m
    healthcheck: *ready
    depends_on:
      postgres: {condition: service_healthy}
    environment:
      READY_PATH: /realms/tarn
      KC_CACHE: local
      KC_DB: postgres
      KC_DB_URL: jdbc:postgresql://127.0.0.1:5432/tarn_keycloak
      KC_DB_USERNAME: tarn_keycloak
      KC_DB_PASSWORD: *keycloak-password
      KC_HTTP_ENABLED: "true"
      KC_HTTP_PORT: ${KEYCLOAK_PORT:-8081}
      KC_HOSTNAME: http://127.0.0.1:${KEYCLOAK_PORT:-8081}
      KC_BOOTSTRAP_ADMIN_USERNAME: keycloak
      KC_BOOTSTRAP_ADMIN_PASSWORD: ${KEYCLOAK_MASTER_PASSWORD:?run ./prepare first}
      # For the placeholders in realm.json.
      TARN_OIDC_CLIENT_SECRET: &client-secret ${GATEWAY_CLIENT_SECRET:?run ./prepare first}
      TARN_OIDC_ADMIN_SECRET: ${ADMIN_CLIENT_SECRET:?run ./prepare first}
      TARN_ADMIN_PASSWORD: ${ADMIN_PASSWORD:?run ./prepare first}
    volumes:
      - ./realm.json:/opt/keycloak/data/import/tarn-realm.json:ro,z

  gateway:
    <<: *tarn
    build: {<<: *build, context: ../../lib/gateway}
    environment:
      <<: *settings
      TARN_HTTP_PORT: ${TARN_PORT:-8080}
      TARN_PUBLIC_URL: http://127.0.0.1:${TARN_PORT:-8080}
      TARN_OIDC_CLIENT_SECRET: *client-secret
      TARN_POOL_SERVICE: 127.0.0.1:15001
      TARN_NODE_SERVICE: 127.0.0.1:15002
      TARN_JOB_SERVICE: 127.0.0.1:15003
      TARN_EVENT_SERVICE: 127.0.0.1:15004

  pool-service:
    <<: *tarn
    build: {<<: *build, context: ../../lib/pool-service}
    environment:
      <<: *service-settings
      TARN_HTTP_PORT: "15001"
      TARN_DATABASE_URL: postgresql://127.0.0.1:5432/tarn_pool_service
      TARN_DATABASE_USER: tarn_pool_service
      TARN_DATABASE_PASSWORD: *pool-password

  node-service:
    <<: *tarn
    build: {<<: *build, context: ../../lib/node-service}
    environment:
      <<: *service-settings
      TARN_HTTP_PORT: "15002"
      TARN_DATABASE_URL: postgresql://127.0.0.1:5432/tarn_node_service
      TARN_DATABASE_USER: tarn_node_service
      TARN_DATABASE_PASSWORD: *node-password
      TARN_SECRETS_KEY: ${SECRETS_KEY:?run ./prepare first}

  job-service:
    <<: *tarn
    build: {<<: *build, context: ../../lib/job-service}
    environment:
      <<: *service-settings
      TARN_HTTP_PORT: "15003"
      TARN_DATABASE_URL: postgresql://127.0.0.1:5432/tarn_job_service
      TARN_DATABASE_USER: tarn_job_service
      TARN_DATABASE_PASSWORD: *job-password

  event-service:
    <<: *tarn
    build: {<<: *build, context: ../../lib/event-service}
    environment:
      <<: *service-settings
      TARN_HTTP_PORT: "15004"
      TARN_DATABASE_URL: postgresql://127.0.0.1:5432/tarn_event_service
      TARN_DATABASE_USER: tarn_event_service
      TARN_DATABASE_PASSWORD: *event-password

volumes:
  postgres:
  kafka:
