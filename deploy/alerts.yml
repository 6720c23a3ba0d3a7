# Prometheus's alerting rules for a site that is scraped as the job `newsrec`.
groups:
  - name: newsrec
    rules:
      - alert: NewsrecDown
        expr: up{job="newsrec"} == 0
        for: 2m
        annotations:
          summary: "{{ $labels.instance }} doesn't answer, or refuses the key."
      - alert: NewsrecStoreDown
        expr: newsrec_store_up == 0
        for: 1m
        annotations:
          summary: "{{ $labels.instance }} can't reach {{ $labels.store }}."
      - alert: NewsrecErrors
        expr: |
          sum(rate(newsrec_http_requests_total{status=~"5..", route!="/readyz"}[5m]))
            > 0.01 * sum(rate(newsrec_http_requests_total[5m]))
        for: 5m
        annotations:
          summary: More than 1% of requests fail.
      - alert: NewsrecSlowPages
        expr: |
          histogram_quantile(0.99, sum by (le) (rate(
            newsrec_http_request_duration_seconds_bucket{route=~".*/recommended"}[5m]
          ))) > 0.25
        for: 10m
        annotations:
          summary: One page in a hundred takes more than 250 ms.
      - alert: NewsrecDegradedPages
        expr: sum(rate(newsrec_degraded_pages_total[2m])) > 0
        for: 5m
        annotations:
          summary: Pages are served without their readers' state, so articles may repeat.
      - alert: NewsrecStreamBehind
        expr: max(newsrec_fold_lag_seconds) > 60 or max(newsrec_exposure_queue_lag_seconds) > 60
        for: 5m
        annotations:
          summary: The stream process is dead, or can't keep up.
      - alert: NewsrecJobFailed
        expr: max by (name) (newsrec_job_failed) == 1
        for: 10m
        annotations:
          summary: "The job {{ $labels.name }} failed. The desk's page of jobs says why."
      - alert: NewsrecJobsLate
        expr: max(newsrec_job_late) == 1
        for: 5m
        annotations:
          summary: Jobs are late. `newsrec doctor` says whether a worker or the scheduler is dead.
