# Scrapes a whole installation. Put its token beside this file: for `tarn up`, a copy of $TARN_HOME/secrets/metrics-token.
global:
  scrape_interval: 15s

scrape_configs:
  - job_name: tarn
    metrics_path: /v1/metrics
    authorization:
      credentials_file: metrics-token
    static_configs:
      - targets: ["127.0.0.1:8080"]
    # Dashboards made for dcgm-exporter choose a machine by `instance`, which would otherwise be the gateway for all.
    metric_relabel_configs:
      - source_labels: [Hostname]
        regex: (.+)
        target_label: instance
