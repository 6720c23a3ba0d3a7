"""The site as a job or an export sees it: up to date, and with only the editors' exclusions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from newsrec import engine
from newsrec.pages import audience, stream
from newsrec.pages.site_cache import SiteCache
from newsrec.policy.rule_cache import exclusions_only, for_unknown_reader
from newsrec.policy.variants import Treatment
from newsrec.storage.log import erasures
from newsrec.storage.reader_lists import ReaderLists
from newsrec_core.arrays import Numbers, Records
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.snapshot import Snapshot
from ranking import filters


@dataclass(frozen=True)
class OfflineSite:
    site_cache: SiteCache
    time: int
    filters: Mapping[str, Any] = field(default_factory=dict)  # keyword arguments for a `Query`

    @classmethod
    def as_of(cls, time: int, filters: Mapping[str, Any] | None = None) -> "OfflineSite":
        stream.settle()
        return cls(SiteCache().refreshed(), time, filters or {})

    @property
    def snapshot(self) -> Snapshot:
        return self.site_cache.snapshot

    @cached_property
    def policy(self) -> Policy:
        """The policy without trials, which need serving, or the rules that act only at serving."""
        return _unserved(self.site_cache.policy)

    def treatment(self, reader_id: str | None) -> Treatment:
        """Returns what a reader's list is made from, given their arms. None is in no experiment."""
        if reader_id and (given := self.site_cache.treatment(reader_id)).arms:
            return given._replace(policy=_unserved(given.policy))
        return Treatment({}, self.policy, self.snapshot, external=False)

    @cached_property
    def showable(self) -> Numbers:
        """The numbers of the articles that pass the filters, and that any reader may be shown."""
        cautious = for_unknown_reader(self.policy, None)
        query = Query(Reader(""), self.time, **self.filters)
        context = engine.context_for(query, self.snapshot, cautious)
        published = context.catalogue.everything.as_of(self.time)
        return filters.keep(context, published, engine.FILTERS)

    def swap_in(self, lists: ReaderLists, batches: Iterable[Iterable[tuple[str, Records]]]) -> int:
        """Stores new lists and counts them. Readers erased or opted out meanwhile lose theirs."""
        reader_ids = lists.swap_in(batches)
        self.forget_those_gone(lists, reader_ids)
        return len(reader_ids)

    def forget_those_gone(self, lists: ReaderLists, reader_ids: list[str]) -> None:
        """Deletes the lists just stored for any reader who was erased or opted out meanwhile."""
        lists.forget(erasures.gone_since(reader_ids, self.time))
        lists.forget(audience.unprofiled(reader_ids))


def _unserved(policy: Policy) -> Policy:
    return replace(exclusions_only(policy), fresh_share=0)
