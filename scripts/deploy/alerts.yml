# Prometheus alert rules. They expect the scrape job to be named "pulseboard".
groups:
  - name: pulseboard
    rules:
      - alert: PulseboardDown
        expr: up{job="pulseboard"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses the scrape's admin key."

      - alert: PulseboardRedisDown
        expr: pulseboard_redis_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis, so no score is being stored."

      - alert: PulseboardRefusingPlayers
        expr: rate(pulseboard_refusals_total{code="unavailable"}[2m]) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} keeps answering 'unavailable'. Redis may be full: run pulseboard doctor."

      - alert: PulseboardNotificationsMissing
        expr: pulseboard_notifications_arriving == 0 and pulseboard_redis_up == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} hears no expiry notifications, so players leave late. Run pulseboard doctor."

      - alert: PulseboardPushesSlow
        expr: histogram_quantile(0.99, rate(pulseboard_push_delay_seconds_bucket[5m])) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} takes over a second to show a change. Add a core or a server."

      - alert: PulseboardFilesRunningOut
        expr: process_open_fds{job="pulseboard"} / process_max_fds > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has used 80% of its file descriptors. Raise the limit or add a server."

      - alert: PulseboardWebhooksStuck
        expr: max by (job) (pulseboard_webhook_backlog) > 1000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} webhook events are waiting. Check the receiver before the oldest are dropped."
