"""A withdrawal's receipt: where and when an article was last served, and to how many."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from newsrec.models.rollups import ArticleSurface
from newsrec.reports import distinct, tail
from newsrec.storage import articles, showings, sql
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
    """Returns each article's receipt, by the same few queries however many there are."""
    owners = {number: number for number in wanted}
    for each in articles.having("number", wanted, ["number", "twins"]):
        owners |= dict.fromkeys(each.get("twins", ()), each["number"])
    rows, sequence = _rolled_up(list(owners))
    pages = stretches.pages_after(sequence, LATEST_PAGES)
    surfaces, readers = defaultdict(list), defaultdict(list)
    for row in rows:
        surface = Surface(row.page, row.surface, row.last_served_at, row.served)
        surfaces[owners[row.article]].append(surface)
        readers[owners[row.article]].append(bytes(row.readers))
    latest = pages.drop("source").explode("article").filter(pl.col("article").is_in(list(owners)))
    for (number,), served in latest.group_by("article"):
        times = served.select("list", "surface", "time").iter_rows()
        surfaces[owners[number]] += (Surface(page, s or "", time, 1) for page, s, time in times)
        readers[owners[number]].append(distinct.sketch(distinct.hashed(served["reader_id"])))
    for place, time in showings.of_articles(owners).items():
        surfaces[owners[place.article]].append(Surface(place.page, place.surface, time, 0))
    seen = stretches.readers_who((EventType.IMPRESSION, EventType.READ), wanted)
    read = stretches.readers_who((EventType.READ,), wanted)
    complete = pages["sequence"].n_unique() < LATEST_PAGES
    return [
        Receipt(
            surfaces=_one_for_each(surfaces[number]),
            served_to=distinct.count(readers[number]),
            seen_by=seen.get(number, 0),
            read_by=read.get(number, 0),
            complete=complete,
        )
        for number in wanted
    ]


def _rolled_up(numbers: list[int]) -> tuple[list[ArticleSurface], int]:
    """Returns the articles' rows, and the sequence of the last page that they include."""
    while True:
        sequence = tail.mark().exposures
        rows = list(sql.among(ArticleSurface.objects.all(), "article", numbers))
        if sequence == tail.mark().exposures:
            return rows, sequence


def _one_for_each(found: list[Surface]) -> list[Surface]:
    surfaces: dict[tuple[str, str], Surface] = {}
    for each in sorted(found, key=lambda each: -each.last_served_at):
        latest = surfaces.get(each[:2], each._replace(served=0))
        surfaces[each[:2]] = latest._replace(served=latest.served + each.served)
    return list(surfaces.values())
