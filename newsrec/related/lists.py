"""Every article's related articles, refreshed only where their inputs changed."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeAlias

from newsrec.related.blend import blend, timely
from newsrec.related.covisitation import Covisitation
from newsrec.related.showable import Showable, ShowableIndex
from newsrec.text.collection import Collection
from newsrec.text.document import Document
from newsrec_core.arrays import Integers, Mask, Numbers

Lists: TypeAlias = dict[int, tuple[int, ...]]

_MIN_CO_READ = 40


class RelatedLists:
    """Every article's related list. Give it articles and reads in any order, then `refresh`."""

    def __init__(self, top: int = 20) -> None:
        self.collection = Collection()
        self._covisitation = Covisitation()
        self._top = top
        self._showable_index, self._showable = ShowableIndex(), Showable()
        self._lists: Lists = {}
        self._stale: set[int] = set()
        self._due: dict[int, None] = {}  # the stale lists, in the order that they are made
        self._filled: set[int] = set()

    def put(self, documents: Iterable[Document]) -> None:
        """Adds articles, or replaces those with the same numbers."""
        arriving = list(documents)
        self._stale |= self.collection.put(arriving)
        self._showable_index.put(arriving)

    def remove(self, numbers: Iterable[int]) -> None:
        leaving = set(numbers)
        self._stale |= self.collection.remove(leaving)
        self._showable_index.remove(leaving)
        self._filled -= leaving
        for number in leaving:
            self._lists.pop(number, None)

    def add_reads(self, readers: Numbers, articles: Numbers, times: Integers) -> None:
        """Counts reads. One may come before its article, and giving it twice changes nothing."""
        self._stale.update(self._covisitation.add(readers, articles, times).tolist())

    def forget_reader(self, reader: int, merged_into: int | None = None) -> None:
        if merged_into is None:
            self._stale.update(self._covisitation.forget(reader).tolist())
        else:
            self._stale.update(self._covisitation.merge(reader, merged_into).tolist())

    def expire_reads(self, before: int) -> Numbers:
        """Drops old reads, and returns the readers left. It scans all, so hourly is enough."""
        self._stale.update(self._covisitation.expire(before).tolist())
        return self._covisitation.readers()

    def forget_reads(self) -> None:
        self._stale.update(self._lists)
        self._covisitation = Covisitation()

    def forget_lists(self) -> None:
        """Marks every list to be made and written again."""
        self._stale.update(self._lists)
        self._lists = {}

    def refresh(self, allowed: Mask) -> Lists:
        """Returns the lists that are new or different, by article, all at once."""
        changed: Lists = {}
        self.allow(allowed)
        self.refresh_some(len(self._due), changed.update)
        return changed

    def allow(self, allowed: Mask) -> None:
        """Sets which articles a list may hold, by number. The others still get a list."""
        documents = self.collection.documents
        before, self._showable = self._showable, self._showable_index.showable(allowed, self._top)
        stale = [*self._due, *sorted(self._stale | self._affected_since(before))]
        unlisted_first = sorted(stale, key=self._lists.__contains__)
        self._due = dict.fromkeys(number for number in unlisted_first if number in documents)
        self._stale = set()

    def refresh_some(self, count: int, write: Callable[[Lists], None]) -> bool:
        """Writes the next lists that differ, and returns whether more are due. Follows `allow`."""
        documents = self.collection.documents
        lists = {number: self._list(documents[number]) for number in islice(self._due, count)}
        write({number: new for number, new in lists.items() if new != self._lists.get(number)})
        self._lists |= lists
        for number in lists:
            del self._due[number]
        return bool(self._due)

    def _affected_since(self, before: Showable) -> set[int]:
        """Returns the lists that a change in what may be shown can reach."""
        if not self._lists:
            return set()
        now, collection = self._showable, self.collection
        gone, come = now.changes_since(before)
        affected = set(self._filled if before.newest != now.newest else ())
        if gone:
            affected.update(n for n, held in self._lists.items() if not gone.isdisjoint(held))
        if come:
            co_read = self._covisitation.sharing_readers_with(list(collection.members_of(come)))
            affected.update(collection.with_neighbour(come), co_read.tolist())
        return affected

    def _list(self, document: Document) -> tuple[int, ...]:
        chosen = self._ranked_copy_sets(document)
        if len(chosen) < self._top:
            self._filled.add(document.number)
            chosen = list(dict.fromkeys(chosen + self._showable.filling(document.category)))
        else:
            self._filled.discard(document.number)
        others = [each for each in chosen if each != document.copy_set][: self._top]
        return tuple(self._showable.shown[others].tolist())

    def _ranked_copy_sets(self, document: Document) -> list[int]:
        """Returns the related copy sets with a member to show, best first, without its own."""
        documents, showable = self.collection.documents, self._showable
        count = max(_MIN_CO_READ, 2 * self._top)
        co_read = self._covisitation.co_read(document.number, count, showable.wanted)
        by_text = {
            other: timely(score, documents[other].published_at - document.published_at)
            for other, score in self.collection.neighbours(document.number).items()
        }
        scores = blend(by_text, co_read)
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        copy_sets = dict.fromkeys(documents[n].copy_set for n in ranked if showable.wanted[n])
        return [each for each in copy_sets if each != document.copy_set]
