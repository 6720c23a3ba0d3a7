"""Finds the units that have new rows in the log or the graph since a count was last updated."""

from typing import NamedTuple

from newsrec.models import Block, Follow, Unfollow, Unsubscription
from newsrec.storage import sql
from newsrec.storage.log import by_unit
from newsrec.storage.log.stretches import end_of_log

AT_ONCE = 20_000  # rows of each kind

_TIES = {"follows": Follow, "unfollows": Unfollow, "blocks": Block}

Marks = dict[str, int]


class ChangedUnits(NamedTuple):
    entrants: set[str]  # readers who had a page in the experiment
    ids: set[str]  # of anyone who did anything, or was followed or blocked
    articles: set[int]
    marks: Marks  # where this batch ends


def latest_marks() -> Marks:
    models = {**_TIES, "unsubscriptions": Unsubscription}
    lasts = {name: sql.last_id(model) for name, model in models.items()}
    return end_of_log()._asdict() | lasts


def next_changes(experiment: str, after: Marks, until: Marks) -> ChangedUnits:
    """Returns the units that changed in the next batch of rows between the two marks."""
    marks = {name: max(at, min(until[name], at + AT_ONCE)) for name, at in after.items()}
    batch = {name: (after[name], marks[name]) for name in marks}
    acts, pages = by_unit.actors(*batch["events"]), by_unit.visitors(*batch["exposures"])
    ids = {id for id, _ in acts} | {id for id, _ in pages}
    for name, model in _TIES.items():
        made = model._default_manager.filter(pk__gt=after[name], pk__lte=marks[name])
        ids.update(id for pair in made.values_list("reader__id", "other__id") for id in pair)
    start, end = batch["unsubscriptions"]
    left = Unsubscription.objects.filter(pk__gt=start, pk__lte=end)
    ids.update(left.values_list("reader_id", flat=True))
    entrants = {id for id, arms in pages if experiment in arms}
    return ChangedUnits(entrants, ids, {article for _, article in acts}, marks)
