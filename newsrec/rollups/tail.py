"""Adds the next stretch of the log to the roll-ups, exactly once."""

from collections import defaultdict
from itertools import chain
from typing import Any

import polars as pl
from django.db import transaction

from newsrec.models.rollups import Rollup, RollupMark
from newsrec.rollups import distinct, sums
from newsrec.storage.log import events, exposures, stretches
from newsrec.storage.signal_feed import Mark
from newsrec_core.time import MINUTE

EVENTS_AT_ONCE = 50_000
PAGES_AT_ONCE = 5000
BEHIND_AFTER = 3 * MINUTE


def mark() -> Mark:
    return Mark(*RollupMark.objects.values_list(*Mark._fields).first() or ())


def end_of_log() -> Mark:
    return Mark(events.last_sequence(), exposures.last_sequence())


def is_behind(now: int) -> bool:
    """Whether charts would mislead: events have waited long, or none has been summed up yet."""
    summed = mark().events
    waiting_since = stretches.arrival_after(summed)
    return waiting_since is not None and (not summed or now - waiting_since > BEHIND_AFTER)


def step(until: Mark) -> bool:
    """False if there was nothing to add."""
    after = mark()
    acts = stretches.acts_after(after.events, EVENTS_AT_ONCE)
    acts = acts.filter(pl.col("sequence") <= until.events)
    pages = stretches.pages_after(after.exposures, PAGES_AT_ONCE)
    pages = pages.filter(pl.col("sequence") <= until.exposures)
    if acts.is_empty() and pages.is_empty():
        return False
    frames = defaultdict(list)
    for model, frame in chain(sums.of_pages(pages), sums.of_acts(acts)):
        frames[model].append(frame)
    rows = {model: _added(model, parts) for model, parts in frames.items()}
    reached = stretches.end_of(acts, pages, after)
    RollupMark.objects.get_or_create(pk=1)
    with transaction.atomic():
        # If the mark has moved, another process has added this stretch.
        if RollupMark.objects.filter(**after._asdict()).update(**reached._asdict()):
            for model, changed in rows.items():
                _save(model, changed)
    return True


def _added(model: type[Rollup], frames: list[pl.DataFrame]) -> list[Rollup]:
    """The rows that these sums change, with their new values."""
    keys = pl.concat(frame.select(model.KEY) for frame in frames).unique()
    rows = _stored(model, keys)
    for frame in frames:
        for fields in frame.iter_rows(named=True):
            key = {name: fields.pop(name) for name in model.KEY}
            if (row := rows.get(tuple(key.values()))) is None:
                row = rows[tuple(key.values())] = model(**key)
            for name, more in fields.items():
                setattr(row, name, _combined(name, getattr(row, name), more))
    return list(rows.values())


def _stored(model: type[Rollup], keys: pl.DataFrame) -> dict[tuple[Any, ...], Rollup]:
    wanted = set(keys.iter_rows())
    near = model._default_manager.filter(
        **{f"{name}__in": keys[name].unique().to_list() for name in model.KEY}
    )
    rows = ((tuple(getattr(row, name) for name in model.KEY), row) for row in near.iterator())
    return {key: row for key, row in rows if key in wanted}


def _combined(name: str, stored: Any, more: Any) -> Any:
    if isinstance(more, list):
        return distinct.union([stored, distinct.sketch(more)])
    return max(stored, more) if name == "last_served_at" else stored + more


def _save(model: type[Rollup], rows: list[Rollup]) -> None:
    fields = [field.name for field in model._meta.fields if field.name not in ("id", *model.KEY)]
    for row in rows:
        row.pk = None  # so that new rows and old go in one statement, and meet by their key
    model._default_manager.bulk_create(
        rows, 1000, update_conflicts=True, update_fields=fields, unique_fields=model.KEY
    )
