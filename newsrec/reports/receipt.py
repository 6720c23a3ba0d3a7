"""A withdrawal's receipt: where and when an article was last served, and to how many."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import polars as pl

from newsrec.models.rollups import ArticleSurface
from newsrec.reports import distinct, tail
from newsrec.storage import articles, showings
from newsrec.storage.log import stretches
from newsrec_core.event import EventType

LATEST_PAGES = 10_000  # that are read from the log, since the roll-ups may be a minute behind


class Surface(NamedTuple):
    page: str
    surface: str
    last_served_at: int
    served: int  # on pages that were logged, which those without a reader aren't


@dataclass(frozen=True)
class Receipt:
    surfaces: list[Surface]  # the latest first
    served_to: int  # readers, estimated
    seen_by: int  # whoever read it saw it, whether or not that was reported
    read_by: int
    complete: bool  # False while the roll-ups are too far behind for the log to make up for it


def receipt_for(article: int) -> Receipt:
    return receipts_for([article])[0]


def receipts_for(wanted: Sequence[int]) -> list[Receipt]:
    """Returns each article's receipt. They share the reading of the log's latest pages."""
    pages_after = lru_cache(1)(partial(stretches.pages_after, limit=LATEST_PAGES))
    return [_receipt(article, pages_after) for article in wanted]


def _receipt(article: int, pages_after: Callable[[int], pl.DataFrame]) -> Receipt:
    numbers = articles.numbers_of(article)
    rows, sequence = _rolled_up(numbers)
    pages = pages_after(sequence)
    latest = pages.filter(pl.any_horizontal(pl.col("article").list.contains(n) for n in numbers))
    found = [Surface(row.page, row.surface, row.last_served_at, row.served) for row in rows]
    found += [
        Surface(page, surface or "", time, 1)
        for page, surface, time in latest.select("list", "surface", "time").iter_rows()
    ]
    found += [
        Surface(place.page, place.surface, time, 0)
        for number in numbers
        for place, time in showings.of_article(number).items()
    ]
    readers = distinct.sketch(distinct.hashed(latest["reader_id"]))
    return Receipt(
        surfaces=_one_for_each(found),
        served_to=distinct.count([readers, *(bytes(row.readers) for row in rows)]),
        seen_by=stretches.readers_who((EventType.IMPRESSION, EventType.READ), article),
        read_by=stretches.readers_who((EventType.READ,), article),
        complete=pages["sequence"].n_unique() < LATEST_PAGES,
    )


def _rolled_up(numbers: list[int]) -> tuple[list[ArticleSurface], int]:
    """Returns the article's rows, and the sequence of the last page that they include."""
    while True:
        sequence = tail.mark().exposures
        rows = list(ArticleSurface.objects.filter(article__in=numbers))
        if sequence == tail.mark().exposures:
            return rows, sequence


def _one_for_each(found: list[Surface]) -> list[Surface]:
    surfaces: dict[tuple[str, str], Surface] = {}
    for each in sorted(found, key=lambda each: -each.last_served_at):
        latest = surfaces.get(each[:2], each._replace(served=0))
        surfaces[each[:2]] = latest._replace(served=latest.served + each.served)
    return list(surfaces.values())
