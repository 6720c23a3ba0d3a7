"""Keeps the registrations and subscriptions that are no repeats, with what is credited for each.

These aren't added up as other events are. A late read or a merge can move the credit, and a late
event or lapse can change which is a renewal, so a reader's are then worked out anew from the log.
"""

from collections.abc import Collection

import polars as pl
from django.db import transaction
from django.db.models import Count, Q, QuerySet

from exposure.conversions import CREDIT_WITHIN, credited_articles
from exposure.history import Histories
from newsrec.base.parts import in_parts
from newsrec.models.rollups import Conversion, RollupMark
from newsrec.reports import credit, days, lapses, marks
from newsrec.reports.reads import reads_in
from newsrec.reports.spans import Span, hour_of
from newsrec.storage import sql
from newsrec.storage.log import acts as logged
from newsrec.storage.log import erasures
from newsrec.storage.log.event_rows import as_acts, owners
from newsrec_core.event import CONVERSIONS, EventType
from newsrec_core.time import HOUR, MINUTE

SUMS = {"registrations": EventType.REGISTER, "subscriptions": EventType.SUBSCRIBE}

_CONVERTS = pl.col("type").is_in([kind.value for kind in CONVERSIONS])
_PAIR = ("reader_id", "article")


def follow(acts: pl.DataFrame) -> None:
    """Credits the conversions among these events, and those that their reads may have led to."""
    readers = set(acts.filter(_CONVERTS)["reader_id"])
    if len(reads := acts.filter(type=EventType.READ.value)):
        times = reads["time"].to_numpy()
        hours = int(times.min()) - HOUR, int(times.max()) + CREDIT_WITHIN
        if converted := _readers_of(Conversion.objects.filter(hour__range=hours)):
            readers |= converted.intersection(reads["reader_id"])
    credit_anew(readers)


def follow_merges(now: int) -> None:
    """Credits anew the conversions of the readers who have gained another's history."""
    if heirs := erasures.heirs_since(marks.current().merges):
        hashed = erasures.hasher()
        credit_anew([id for id in _readers_of(Conversion.objects.all()) if hashed(id) in heirs])
        # A merge is stamped before it waits for its turn to write.
        RollupMark.objects.update(merges=now - 2 * MINUTE)


def within(span: Span) -> pl.DataFrame:
    """Returns the span's `registrations` and `subscriptions` by `days.KEY`."""
    found = Conversion.objects.filter(hour__gte=span.start, hour__lt=span.end)
    counts = {name: Count("pk", filter=Q(type=kind)) for name, kind in SUMS.items()}
    rows = list(found.values_list(*days.KEY).annotate(**counts))
    return pl.DataFrame(rows, {**days.KEY, **dict.fromkeys(SUMS, pl.Int64)}, orient="row")


def credit_anew(reader_ids: Collection[str]) -> None:
    """Replaces these readers' `Conversion` rows with what the log says now."""
    for part in in_parts(reader_ids):
        events = logged.reads_and_conversions(part)
        if not (sequences := events.filter(_CONVERTS)["sequence"].to_list()):
            continue
        firsts = _credited(events, part)
        with transaction.atomic():
            for some in in_parts(sequences):
                Conversion.objects.filter(sequence__in=some).delete()
            sql.insert_new(Conversion, firsts.columns, firsts.rows())


def _readers_of(conversions: QuerySet[Conversion]) -> set[str]:
    return logged.readers_at(conversions.values_list("sequence", flat=True))


def _firsts(events: pl.DataFrame, reader_ids: list[str]) -> pl.DataFrame:
    """Returns each reader's first conversion of each type, and first subscription after a lapse."""
    converted = events.filter(_CONVERTS).sort("time", "sequence")
    converted = converted.join_asof(
        lapses.of_readers(reader_ids),
        left_on="time",
        right_on="lapsed_at",
        by="reader_id",
        allow_exact_matches=False,  # at the same instant, the profile's word stands
        check_sortedness=False,
    )
    lapse = pl.when(type=EventType.SUBSCRIBE.value).then("lapsed_at")
    return converted.filter(pl.struct("reader_id", "type", lapse).is_first_distinct())


def _credited(events: pl.DataFrame, reader_ids: list[str]) -> pl.DataFrame:
    """Returns a `Conversion` row for each of the `_firsts`."""
    acts = as_acts(events.with_columns(position=pl.lit(None, pl.Int64)))
    histories = Histories.of(acts, owners(events, reader_ids))
    articles = {"sequence": histories.acts["sequence"], "article": credited_articles(histories)}
    firsts = _firsts(events, reader_ids).drop("article")
    firsts = firsts.join(pl.DataFrame(articles), "sequence", maintain_order="left")
    # The page is the one that led to the read. With no read, it is one that led to the wall itself.
    reads = reads_in(events).select(*_PAIR, read_at="time", read_from="request_id").sort("read_at")
    led = firsts.join_asof(
        reads,
        left_on="time",
        right_on="read_at",
        by=_PAIR,
        tolerance=CREDIT_WITHIN + HOUR,  # a read starts before its last event
        check_sortedness=False,
    ).select(
        "reader_id",
        pl.col("article").cast(pl.Int64),
        time=pl.coalesce("read_at", "time"),
        request_id=pl.coalesce("read_from", "request_id"),
    )
    places = credit.placed(led).select(pl.col("surface", "module").fill_null(""))
    return firsts.select("sequence", "type", "article", *places, hour=hour_of(pl.col("time")))
