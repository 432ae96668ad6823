# Scrapes one project, as a service account of its own with the role viewer. Creating that gives the three values under
# `oauth2`; put the secret in a file beside this one.
global:
  scrape_interval: 15s

scrape_configs:
  - job_name: tarn
    metrics_path: /v1/projects/PROJECT/metrics
    oauth2:
      client_id: CLIENT_ID
      client_secret_file: client-secret
      token_url: TOKEN_ENDPOINT
    static_configs:
      - targets: ["127.0.0.1:8080"]
    # Dashboards made for dcgm-exporter choose a machine by `instance`, which would otherwise be the gateway for all.
    metric_relabel_configs:
      - source_labels: [Hostname]
        regex: (.+)
        target_label: instance
