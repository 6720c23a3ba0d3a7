"""Deletes what the graph and push no longer need, a batch at a time."""

from typing import Any

from django.db.models import QuerySet

from newsrec.jobs.runs import Job
from newsrec.models import Cause, Cue, Endorsement, Notification, Suggestion
from newsrec.social import endorsements, sql
from newsrec_core.time import DAY

HISTORY = 90 * DAY
CUES_KEPT = 8 * DAY  # longer than any window
AT_ONCE = 5000


def tidy(time: int) -> str:
    old = (
        Endorsement.objects.filter(time__lt=time - endorsements.KEPT),
        Cue.objects.filter(time__lt=time - CUES_KEPT).exclude(kind=Cause.BREAKING),
        Notification.objects.filter(time__lt=time - HISTORY),
        Suggestion.objects.filter(time__lt=time - HISTORY),
    )
    return f"{sum(map(_delete, old)):,} old rows are deleted"


def _delete(rows: QuerySet[Any]) -> int:
    count = 0
    while batch := list(rows.values_list("pk", flat=True)[:AT_ONCE]):
        with sql.transacting():
            rows.model.objects.filter(pk__in=batch).delete()
        count += len(batch)
    return count


SOCIAL_TIDYING = Job("social_tidying", tidy)
