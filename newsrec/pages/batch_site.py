"""The site as a job or an export sees it: up to date, and with only the editors' exclusions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from newsrec import engine
from newsrec.pages import audience, stream
from newsrec.pages.site_cache import SiteCache
from newsrec.policy.rule_cache import exclusions_only, for_unknown_reader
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

    @classmethod
    def as_of(cls, time: int) -> "OfflineSite":
        stream.settle()
        return cls(SiteCache().refreshed(), time)

    @property
    def snapshot(self) -> Snapshot:
        return self.site_cache.snapshot

    @cached_property
    def policy(self) -> Policy:
        """The policy without trials, which need serving, or the rules that act only at serving."""
        return replace(exclusions_only(self.site_cache.policy), fresh_share=0)

    @cached_property
    def showable(self) -> Numbers:
        """The numbers of the articles that may be shown to any reader at all."""
        cautious = for_unknown_reader(self.policy, None)
        context = engine.context_for(Query(Reader(""), self.time), self.snapshot, cautious)
        published = context.catalogue.everything.as_of(self.time)
        return filters.keep(context, published, engine.FILTERS)

    def swap_in(self, lists: ReaderLists, batches: Iterable[Iterable[tuple[str, Records]]]) -> int:
        """Stores new lists and counts them. Readers erased or opted out meanwhile lose theirs."""
        reader_ids = lists.swap_in(batches)
        lists.forget(erasures.gone_since(reader_ids, self.time))
        lists.forget(audience.unprofiled().intersection(reader_ids))
        return len(reader_ids)
