"""The pages that real readers would get if they came back now. Nothing here records anything."""

from collections.abc import Callable
from typing import Any, NamedTuple

import polars as pl

from newsrec import engine
from newsrec.models.stored_rule import PACED_LISTS
from newsrec.pages import readers
from newsrec.storage.log import events, stretches
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.slate import Slate
from newsrec_core.snapshot import Snapshot

LOOKED_AT = 1000  # of the latest pages, and of the latest events
_PLACE = ("device", "region", "surface", "module")


class RecentVisit(NamedTuple):
    query: Query
    page: str  # "recommended" or "hot"

    def slate(self, snapshot: Snapshot, policy: Policy) -> Slate:
        if self.page == "hot":
            return engine.hot_page(self.query, snapshot, policy)
        return engine.recommend(self.query, snapshot, policy)[0]


def recent_visits(
    most: int, now: int, among: Callable[[list[str]], list[str]] = lambda ids: ids
) -> list[RecentVisit]:
    """Returns the latest readers' last visits, one each. `among` may keep only some of them."""
    pages = stretches.latest_pages(LOOKED_AT).filter(pl.col("list").is_in(PACED_LISTS))
    acts = events.after(events.last_sequence() - LOOKED_AT, LOOKED_AT).reverse()
    settings: dict[str, dict[str, Any]] = {}
    for row in (*pages.iter_rows(named=True), *acts.iter_rows(named=True)):
        settings.setdefault(row["reader_id"], row)
    visits = []
    for seed, reader in enumerate(readers.current(among(list(settings))[:most])):
        row = settings[reader.id]
        where: dict[str, Any] = {name: row.get(name) for name in _PLACE}
        visits.append(
            RecentVisit(Query(reader, now, seed, **where), row.get("list", "recommended"))
        )
    return visits
