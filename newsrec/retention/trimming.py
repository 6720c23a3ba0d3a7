"""Keeps the log, and all else that grows by the day, within bounds."""

from django.conf import settings

from newsrec.base.config import config, policy
from newsrec.experiments.units.window import Window
from newsrec.models import ExperimentCount
from newsrec.retention import old_models, rows
from newsrec.storage import pictures
from newsrec.storage.log import trimming
from newsrec_core.time import DAY, SECOND


def trim(time: int) -> str:
    expired = sum(map(rows.delete, rows.expired(time))) + pictures.delete_unused(time)
    if (before := _horizon(time)) is None:
        return f"Retention is off. Expired sessions and uploads deleted: {expired:,}."
    events, pages = trimming.trim_events(before), trimming.trim_exposures(before)
    # Until the log itself is that old, sums from before then are those of an imported history.
    old = rows.history(before) + (rows.sums(before) if events or pages else [])
    others = expired + sum(map(rows.delete, old)) + _trim_mail(before)
    others += trimming.trim_visitor_reads(before)
    models = old_models.trim(time)
    return f"Deleted: {events:,} events, {pages:,} pages, {models:,} models and {others:,} others"


def _horizon(now: int) -> int | None:
    """Returns the time before which nothing is needed, or None if all is to be kept.

    An experiment measures a reader again from the log whenever they have a new event or page.
    """
    if not config().retention_days:
        return None
    days = max(config().retention_days, config().related_days, policy().remembered_days)
    counts = ExperimentCount.objects.filter(closed=False).select_related("experiment")
    measured = (Window.of(count.experiment).earliest for count in counts if count.experiment)
    return min([now - days * DAY, *measured])


def _trim_mail(before: int) -> int:
    """Deletes and counts the old files that mail is written to when there is no mail server."""
    old = [f for f in settings.EMAIL_FILE_PATH.glob("*.log") if f.stat().st_mtime * SECOND < before]
    for file in old:
        file.unlink()
    return len(old)
