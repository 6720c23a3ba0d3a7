"""A reader's page as the desk shows it."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from newsrec.pages.site_cache import SiteCache
from newsrec.web.desk.wording import source_name
from newsrec_core.slate import Slate
from ranking.marks import UPDATED


class SlateLine(NamedTuple):
    number: int
    title: str
    reason: str
    marked: bool  # to draw the eye
    source: str
    marks: list[str]  # what a card says of it, such as "paid"
    times_seen: int
    module: str = ""  # where one list shows a whole layout


def lines_of(
    slate: Slate,
    site_cache: SiteCache,
    marked: Collection[int] = (),
    times_seen: Mapping[int, int] | None = None,
) -> list[SlateLine]:
    """Returns a slate's lines. `times_seen` counts a reader's impressions by set of copies."""
    lines, catalogue = [], site_cache.snapshot.catalogue
    for number, reason, _, _ in slate.picks:
        article = catalogue.articles[number]
        marks = {
            "sponsored": article.kind == "sponsored",
            "updated": reason == UPDATED,
            "paid": article.paywalled,
        }
        lines.append(
            SlateLine(
                number,
                site_cache.cards[number].fields()["title"],
                reason.about(article),
                number in marked,
                source_name(reason.source),
                [name for name, applies in marks.items() if applies],
                (times_seen or {}).get(catalogue.copy_set.item(number), 0),
            )
        )
    return lines
