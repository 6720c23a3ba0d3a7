"""Deletes what the graph and push no longer need, a batch at a time."""

from newsrec.models import Cause, Endorsement, Notification, Suggestion, Trigger
from newsrec.retention import rows
from newsrec.social import endorsements
from newsrec_core.time import DAY

HISTORY = 90 * DAY
TRIGGERS_KEPT = 8 * DAY  # longer than any window


def tidy(time: int) -> str:
    old = (
        Endorsement.objects.filter(time__lt=time - endorsements.KEPT),
        Trigger.objects.filter(time__lt=time - TRIGGERS_KEPT).exclude(kind=Cause.BREAKING),
        Notification.objects.filter(time__lt=time - HISTORY),
        Suggestion.objects.filter(time__lt=time - HISTORY),
    )
    return f"{sum(map(rows.delete, old)):,} old rows are deleted"
