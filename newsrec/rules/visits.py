"""The pages that real readers would get if they came back now. Nothing here records anything."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any, NamedTuple, cast

from exposure.record import LAYOUT, Exposure
from newsrec import engine
from newsrec.engine.layouts import Module, ModuleList
from newsrec.models.stored_rule import PACED_LISTS
from newsrec.pages import readers
from newsrec.storage import related_lists
from newsrec.storage.log import events, exposures
from newsrec_core.event import EventType
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.slate import Slate
from newsrec_core.snapshot import Snapshot

LOOKED_AT = 1000  # of the latest pages, and of the latest events


class RecentVisit(NamedTuple):
    query: Query
    page: str  # "recommended", "hot" or LAYOUT
    modules: tuple[Module, ...] = ()  # a layout's

    def slates(self, snapshot: Snapshot, policy: Policy) -> list[Slate]:
        """Returns a slate for each module of a layout, or the one of any other page."""
        if self.modules:
            modules = [self._with_article(module, snapshot) for module in self.modules]
            return engine.layout(modules, self.query, snapshot, policy)
        if self.page == "hot":
            return [engine.hot_page(self.query, snapshot, policy)]
        return [engine.recommend(self.query, snapshot, policy)[0]]

    def slate(self, snapshot: Snapshot, policy: Policy) -> Slate:
        return joined(self.slates(snapshot, policy))

    def in_editions(self, editions: Collection[str]) -> "RecentVisit":
        """Returns this visit as one to a page of these casefolded editions. None stands for all."""
        if not editions:
            return self
        return self._replace(query=replace(self.query, labels={"edition": frozenset(editions)}))

    def _with_article(self, module: Module, snapshot: Snapshot) -> Module:
        """Puts a related module beside the reader's last read, or else the newest article."""
        if module.list_name != "related":
            return module
        acts, catalogue = self.query.reader.acts, snapshot.catalogue
        read = acts["article"][acts["type"] == EventType.READ.value][::-1]
        for number in (*read.tolist(), *catalogue.everything.as_of(self.query.time)[:1].tolist()):
            if article := catalogue.articles.get(number):
                return replace(module, article=article, related=related_lists.load(number))
        return module


def joined(slates: Iterable[Slate]) -> Slate:
    return Slate(tuple(pick for slate in slates for pick in slate.picks))


def latest_pages() -> list[Exposure]:
    """Returns the latest pages that were logged, the last first."""
    return exposures.latest_pages(LOOKED_AT)


def modules_of(page: Exposure) -> tuple[Module, ...]:
    """Returns a layout's modules as far as the log has them, which is without their filters."""
    return tuple(
        Module(module, cast(ModuleList, name), {"limit": max(len(items), 1), "surface": surface})
        for module, name, surface, _, _, items in page.lists
        if module
    )


def recent_visits(
    most: int, now: int, among: Callable[[list[str]], list[str]] = lambda ids: ids
) -> list[RecentVisit]:
    """Returns the latest readers' last visits, one each. `among` may keep only some of them."""
    pages = (page for page in latest_pages() if page.page in (*PACED_LISTS, LAYOUT))
    acts = events.after(events.last_sequence() - LOOKED_AT, LOOKED_AT).reverse()
    return _visits([*map(_setting, pages), *acts.iter_rows(named=True)], most, now, among)


def visits_to(pages: Iterable[Exposure], most: int, now: int) -> list[RecentVisit]:
    """Returns a visit for each reader of these pages, to the first of them that is theirs."""
    return _visits(map(_setting, pages), most, now, list)


def _setting(page: Exposure) -> dict[str, Any]:
    return page._asdict() | {"modules": modules_of(page)}


def _visits(
    rows: Iterable[dict[str, Any]], most: int, now: int, among: Callable[[list[str]], list[str]]
) -> list[RecentVisit]:
    settings: dict[str, dict[str, Any]] = {}
    for row in rows:
        settings.setdefault(row["reader_id"], row)
    visits = []
    for seed, reader in enumerate(readers.current(among(list(settings))[:most])):
        row = settings[reader.id]
        where: dict[str, Any] = {name: row.get(name) for name in ("device", "region", "surface")}
        query = Query(reader, now, seed, **where)
        visits.append(RecentVisit(query, row.get("page", "recommended"), row.get("modules", ())))
    return visits
