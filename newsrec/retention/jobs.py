"""The jobs that delete what has been kept for long enough."""

from newsrec.scheduling.job import Job

SOCIAL_TIDYING = Job(
    "social_tidying",
    "newsrec.retention.social_tidying.tidy",
    "Deletes old notifications and suggestions",
    night_order=100,
)
RETENTION = Job(
    "retention",
    "newsrec.retention.trimming.trim",
    "Deletes what has been kept for long enough",
    night_order=120,
)
