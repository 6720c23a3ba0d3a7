"""Deletes old trained models that no roll-back or experiment can need."""

from newsrec.base.time import as_datetime
from newsrec.models import Experiment
from newsrec.storage import rankers

LATEST_KEPT = 200
LIVE_KEPT = 10  # the one that serves, and those that rolling back would come to


def trim(now: int) -> int:
    records = rankers.records()
    live = [each["_id"] for each in records if each["status"] == rankers.LIVE]
    named = [arm.model for each in Experiment.objects.all() for arm in each.plan.arms]
    kept = {*live[:LIVE_KEPT], *named}
    spent = [each["_id"] for each in records[LATEST_KEPT:] if each["_id"] not in kept]
    rankers.delete(spent, as_datetime(now))
    return len(spent)
