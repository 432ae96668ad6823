apiVersion: v2
name: tarn
description: Tarn's gateway and four services, on an existing PostgreSQL, Kafka and Keycloak.
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
kubeVersion: ">=1.25.0-0"
