"""Decides how far back the site must keep its history."""

from newsrec.base.config import config, policy
from newsrec.experiments.units.window import Window
from newsrec.models import ExperimentCount
from newsrec_core.time import DAY


def horizon(now: int) -> int | None:
    """Returns the time before which nothing is needed, or None if all is to be kept.

    An experiment measures a reader again from the log whenever they have a new event or page.
    """
    if not config().retention_days:
        return None
    days = max(config().retention_days, config().related_days, policy().remembered_days)
    counts = ExperimentCount.objects.filter(closed=False).select_related("experiment")
    measured = (Window.of(count.experiment).earliest for count in counts if count.experiment)
    return min([now - days * DAY, *measured])
