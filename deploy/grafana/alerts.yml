# The rules are tested by alerts-test.yml, and loaded by prometheus-alerts.yml.
groups:
  - name: tarn-control-plane
    rules:
      - alert: TarnProcessDown
        expr: up{job=~"tarn.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus."
          description: "Run tarn doctor, and see the log of that process."
      - alert: TarnDatabaseUnreachable
        expr: tarn_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gets no answer from its database."
          description: "Check PostgreSQL and its disk."
      - alert: TarnKafkaUnreachable
        expr: tarn_kafka_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gets no answer from Kafka."
          description: "Check Kafka and its disk. No job starts meanwhile."
      - alert: TarnOutboxBacklog
        expr: tarn_outbox_age_seconds > 60
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Events of {{ $labels.instance }} are not reaching Kafka."
          description: "Check Kafka, and see the log of that service."
      - alert: TarnConsumerLag
        expr: tarn_inbox_overdue_records > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is over a minute behind with its events."
          description: "Check its CPU, its database and its log."
      - alert: TarnInboxFailing
        expr: rate(tarn_inbox_failures_total[2m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} keeps failing on a batch of events."
          description: "Its log has the cause. It goes on once that is mended."
      - alert: TarnDeadLetters
        expr: tarn_dead_letters_waiting > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has gone on without records that it could not read."
          description: "See tarn dead-letter list, and replay or discard each."
      - alert: TarnDatabaseClockSkew
        expr: abs(tarn_database_skew_seconds) > 5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The clocks of {{ $labels.instance }} and its database differ."
          description: "Have both keep time by NTP."
      - alert: TarnMachineClockSkew
        expr: tarn_machines_skewed > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The clocks of some machines differ from that of {{ $labels.instance }}."
          description: "tarn doctor names them. Have them keep time by NTP."
      - alert: TarnAuditRecordsDropped
        expr: increase(tarn_audit_dropped_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has given up audit records."
          description: "Check event-service, and whether someone is being refused over and over."
      - alert: TarnUsageHistoryBehind
        expr: tarn_usage_lag_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} stores readings over 5 minutes late."
          description: "Check its CPU and its database."
      - alert: TarnCallsFailing
        expr: sum(rate(tarn_gateway_calls_total{outcome=~"INTERNAL|UNAVAILABLE"}[5m])) / sum(rate(tarn_gateway_calls_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 5% of calls fail through no fault of the caller."
          description: "Run tarn doctor. The log of the gateway names the methods."

  - name: tarn-nodes
    rules:
      - alert: TarnNodeDiskFilling
        expr: tarn_node_disk_used_bytes / tarn_node_disk_capacity_bytes > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The disk for jobs on {{ $labels.node }} is over 90% full."
          description: "Make room, or give its agent a shorter --retention."
      - alert: TarnAcceleratorFault
        expr: tarn_accelerator_healthy == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Accelerator {{ $labels.index }} of {{ $labels.node }} has a fault."
          description: "See tarn node show. Take it out of service, or replace the node."
