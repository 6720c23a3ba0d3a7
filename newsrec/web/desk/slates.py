"""A reader's page as the desk shows it."""

from collections.abc import Collection
from typing import NamedTuple

from newsrec.pages.site_cache import SiteCache
from newsrec_core.slate import Slate


class SlateLine(NamedTuple):
    number: int
    title: str
    reason: str
    marked: bool


def lines_of(slate: Slate, site_cache: SiteCache, marked: Collection[int] = ()) -> list[SlateLine]:
    known = site_cache.snapshot.catalogue.articles
    return [
        SlateLine(n, site_cache.cards[n].fields()["title"], reason.about(known[n]), n in marked)
        for n, reason, _, _ in slate.picks
    ]
