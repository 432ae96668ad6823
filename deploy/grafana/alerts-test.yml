# promtool test rules alerts-test.yml. In each case all is well for 10 minutes, and then is not.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{instance="a", job="tarn-processes"}', values: 1+0x10 0+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnProcessDown, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnProcessDown
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, job: tarn-processes}
            exp_annotations:
              summary: "a does not answer Prometheus."
              description: "Run tarn doctor, and see the log of that process."
  - interval: 1m
    input_series:
      - {series: 'tarn_database_up{instance="a"}', values: 1+0x10 0+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnDatabaseUnreachable, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnDatabaseUnreachable
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: "a gets no answer from its database."
              description: "Check PostgreSQL and its disk."
  - interval: 1m
    input_series:
      - {series: 'tarn_kafka_up{instance="a"}', values: 1+0x10 0+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnKafkaUnreachable, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnKafkaUnreachable
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: "a gets no answer from Kafka."
              description: "Check Kafka and its disk. No job starts meanwhile."
  - interval: 1m
    input_series:
      - {series: 'tarn_outbox_age_seconds{instance="a"}', values: 60+0x10 61+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnOutboxBacklog, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnOutboxBacklog
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: "Events of a are not reaching Kafka."
              description: "Check Kafka, and see the log of that service."
  - interval: 1m
    input_series:
      - {series: 'tarn_inbox_overdue_records{instance="a"}', values: 0+0x10 40+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnConsumerLag, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnConsumerLag
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "a is over a minute behind with its events."
              description: "Check its CPU, its database and its log."
  - interval: 1m
    input_series:
      - {series: 'tarn_inbox_failures_total{instance="a"}', values: 3+0x10 3+30x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnInboxFailing, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnInboxFailing
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: "a keeps failing on a batch of events."
              description: "Its log has the cause. It goes on once that is mended."
  - interval: 1m
    input_series:
      - {series: 'tarn_dead_letters_waiting{instance="a"}', values: 0+0x10 1+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnDeadLetters, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnDeadLetters
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "a has gone on without records that it could not read."
              description: "See tarn dead-letter list, and replay or discard each."
  - interval: 1m
    input_series:
      - {series: 'tarn_database_skew_seconds{instance="a"}', values: 1+0x10 -9+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnDatabaseClockSkew, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnDatabaseClockSkew
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "The clocks of a and its database differ."
              description: "Have both keep time by NTP."
  - interval: 1m
    input_series:
      - {series: 'tarn_machines_skewed{instance="a"}', values: 0+0x10 2+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnMachineClockSkew, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnMachineClockSkew
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "The clocks of some machines differ from that of a."
              description: "tarn doctor names them. Have them keep time by NTP."
  - interval: 1m
    input_series:
      - {series: 'tarn_audit_dropped_total{instance="a"}', values: 0+0x10 0+1x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnAuditRecordsDropped, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnAuditRecordsDropped
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "a has given up audit records."
              description: "Check event-service, and whether someone is being refused over and over."
  - interval: 1m
    input_series:
      - {series: 'tarn_usage_lag_seconds{instance="a"}', values: 2+0x10 400+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnUsageHistoryBehind, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnUsageHistoryBehind
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "a stores readings over 5 minutes late."
              description: "Check its CPU and its database."
  - interval: 1m
    input_series:
      - {series: 'tarn_gateway_calls_total{outcome="OK"}', values: 0+100x30}
      - {series: 'tarn_gateway_calls_total{outcome="NOT_FOUND"}', values: 0+100x30}
      - {series: 'tarn_gateway_calls_total{outcome="UNAVAILABLE"}', values: 0+1x10 60+50x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnCallsFailing, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnCallsFailing
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "Over 5% of calls fail through no fault of the caller."
              description: "Run tarn doctor. The log of the gateway names the methods."
  - interval: 1m
    input_series:
      - {series: 'tarn_node_disk_used_bytes{node="n"}', values: 90+0x10 91+0x20}
      - {series: 'tarn_node_disk_capacity_bytes{node="n"}', values: 100+0x31}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnNodeDiskFilling, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnNodeDiskFilling
        exp_alerts:
          - exp_labels: {severity: warning, node: "n"}
            exp_annotations:
              summary: "The disk for jobs on n is over 90% full."
              description: "Make room, or give its agent a shorter --retention."
  - interval: 1m
    input_series:
      - {series: 'tarn_accelerator_healthy{node="n", index="3"}', values: 1+0x10 0+0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: TarnAcceleratorFault, exp_alerts: []}
      - eval_time: 25m
        alertname: TarnAcceleratorFault
        exp_alerts:
          - exp_labels: {severity: warning, node: "n", index: "3"}
            exp_annotations:
              summary: "Accelerator 3 of n has a fault."
              description: "See tarn node show. Take it out of service, or replace the node."
