# Scrapes the readings and each process's own figures, and evaluates the alert rules. Put alerts.yml and the metrics token
# beside this file, and list the processes in processes.json as docs/reference/prometheus.md shows.
global:
  scrape_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: tarn
    metrics_path: /v1/metrics
    params: {names: [tarn]}
    authorization:
      credentials_file: metrics-token
    static_configs:
      - targets: ["127.0.0.1:8080"]

  - job_name: tarn-processes
    metrics_path: /q/metrics
    authorization:
      credentials_file: metrics-token
    file_sd_configs:
      - files: [processes.json]
