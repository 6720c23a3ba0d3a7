"""Holds both indexes in memory, and brings the stored analyses and lists up to date from them."""

import secrets
from collections import Counter
from collections.abc import Callable
from time import monotonic

import numpy as np

from newsrec.base.config import config
from newsrec.related.article_tail import ArticleTail, edition_of, is_analysed
from newsrec.related.lists import Lists, RelatedLists
from newsrec.related.read_tail import ReadTail
from newsrec.storage import articles, mongo, related_lists
from newsrec.text.analysis import METHOD, analyse
from newsrec.text.document import Document
from newsrec.text.embeddings import embedded
from newsrec.text.keywords import keywords_of
from newsrec_core.arrays import Integers, grown
from newsrec_core.time import DAY

LENGTH = 30  # longer than a list is shown, since a reader will have read some
ARTICLES_AT_ONCE = 100
# Each step passes over the whole index, so on a large one it takes this share of it instead.
SHARE_AT_ONCE = 1 / 200
MOST_AT_ONCE = 1000  # as a run can't end in the middle of a step
LISTS_AT_ONCE = 2000


class IndexUpdater:
    """The updater of both indexes. It starts empty, and a run carries on where the last stopped."""

    def __init__(self) -> None:
        self._name = secrets.token_hex(8)
        self._lists = RelatedLists(LENGTH)
        self._articles, self._reads = ArticleTail(), ReadTail(self._lists)
        self._indexed = self._lists.collection.documents
        self._editions: Integers = np.zeros(0, np.int64)  # by number; 0 if it isn't in the index
        self._done: Counter[str] = Counter()

    def run(self, time: int, seconds: float) -> str:
        """Works for about `seconds`, and says what it did. Each kind of work gets a step."""
        deadline, self._done = monotonic() + seconds, Counter()
        self._look(time)
        unindexed = self._articles.to_index(self._editions)
        finished = _until(deadline, lambda: self._index_some(unindexed))
        finished &= _until(deadline, self._reads.step)
        if finished:  # half an index would replace good lists with worse ones
            self._lists.allow(self._articles.allowed(time))
            finished = _until(deadline, self._write_some)
        unanalysed = self._articles.to_analyse(len(self._indexed))
        finished &= _until(deadline, lambda: self._analyse_some(unanalysed))
        if finished := finished and self._reads.is_current:
            related_lists.record(related_lists.Progress(time, self._reads.sequence))
        done = "{analysed:,} articles analysed and {written:,} lists changed".format_map(self._done)
        return done if finished else f"{done}, with more to do"

    def _look(self, time: int) -> None:
        since = time - config().related_days * DAY
        self._articles.look(since)
        self._reads.look(since)
        recent = self._articles.recent
        self._editions = grown(self._editions, len(recent))
        leaving = np.flatnonzero(~recent & (self._editions[: len(recent)] > 0)).tolist()
        related_lists.delete(leaving)
        self._remove(leaving)
        if not related_lists.sign(self._name):
            self._lists.forget_lists()
            related_lists.delete(related_lists.listed() - set(np.flatnonzero(recent).tolist()))

    def _index_some(self, waiting: list[int]) -> bool:
        self._put(self._newest_part(waiting))
        return bool(waiting)

    def _write_some(self) -> bool:
        def write(changed: Lists) -> None:
            related_lists.save(changed)
            self._done["written"] += len(changed)

        return self._lists.refresh_some(LISTS_AT_ONCE, write)

    def _analyse_some(self, waiting: list[int]) -> bool:
        """Analyses a batch, indexing old articles only meanwhile. Returns whether more wait."""
        part = self._newest_part(waiting)
        self._put([each for each in part if edition_of(each) != self._editions[each["number"]]])
        try:
            articles.derive({each["number"]: {"analysis": self._analysis(each)} for each in part})
        finally:
            self._remove([a["number"] for a in part if not self._articles.recent[a["number"]]])
        self._done["analysed"] += len(part)
        return bool(waiting)

    def _newest_part(self, waiting: list[int]) -> list[mongo.Document]:
        """Takes the newest batch off `waiting`, so that a backlog never delays a new article."""
        count = min(max(ARTICLES_AT_ONCE, int(len(self._indexed) * SHARE_AT_ONCE)), MOST_AT_ONCE)
        part = waiting[-count:]
        del waiting[-count:]
        return articles.with_text(part)

    def _analysis(self, article: mongo.Document) -> mongo.Document:
        collection, number = self._lists.collection, article["number"]
        analysis = {"version": article["version"], "method": METHOD, "among": len(self._indexed)}
        if "keywords" not in article and collection.documents[number].terms:
            analysis["keywords"] = keywords_of(article, collection.index)
        return analysis | dict(analyse(collection, number))

    def _put(self, part: list[mongo.Document]) -> None:
        if not part:
            return
        documents = [Document.of(article, _story_of(article)) for article in part]
        self._lists.put(embedded(documents, part, config().embedding_model))
        self._editions[[article["number"] for article in part]] = list(map(edition_of, part))

    def _remove(self, numbers: list[int]) -> None:
        self._lists.remove(numbers)
        self._editions[numbers] = 0


def _until(deadline: float, step: Callable[[], bool]) -> bool:
    """Takes steps while they say that there is more. Returns False if time ran out first."""
    while step():
        if monotonic() >= deadline:
            return False
    return True


def _story_of(article: mongo.Document) -> int | None:
    return (article["analysis"]["story"] or None) if is_analysed(article) else None
