"""Holds both indexes in memory, and brings the stored analyses and lists up to date from them."""

import secrets
from collections import Counter
from collections.abc import Callable
from time import monotonic

from newsrec.config import config
from newsrec.related.article_tail import ArticleTail, Entry, is_analysed
from newsrec.related.lists import Lists, RelatedLists
from newsrec.related.read_tail import ReadTail
from newsrec.storage import articles, mongo, related_lists
from newsrec.text.analysis import analyse
from newsrec.text.document import Document, text_of
from newsrec.text.embeddings import embedded
from newsrec.text.keywords import keywords
from newsrec_core.time import DAY

LENGTH = 30  # longer than a list is shown, since a reader will have read some
ARTICLES_AT_ONCE = 100
LISTS_AT_ONCE = 2000


class Keeper:
    """It starts empty, and any run may stop short: the next one carries on."""

    def __init__(self) -> None:
        self._name = secrets.token_hex(8)
        self._lists = RelatedLists(LENGTH)
        self._articles, self._reads = ArticleTail(), ReadTail(self._lists)
        self._editions: dict[int, tuple[int, int]] = {}  # of the articles in the index
        self._done: Counter[str] = Counter()

    def run(self, time: int, seconds: float) -> str:
        """Work for about so long. Each kind of work gets a step, so that none can starve."""
        deadline, self._done = monotonic() + seconds, Counter()
        self._look(time)
        unindexed = sorted(
            e for e in self._articles.recent.values() if e.edition != self._editions.get(e.number)
        )
        finished = _until(deadline, lambda: self._index_some(unindexed))
        finished &= _until(deadline, self._reads.step)
        if finished:  # half an index would replace good lists with worse ones
            self._lists.allow(self._articles.allowed(time))
            finished = _until(deadline, self._write_some)
        unanalysed = self._articles.to_analyse(len(self._editions))
        finished &= _until(deadline, lambda: self._analyse_some(unanalysed))
        if finished := finished and self._reads.is_current:
            related_lists.record(related_lists.Progress(time, self._reads.sequence))
        done = "{analysed:,} articles analysed and {written:,} lists changed".format_map(self._done)
        return done if finished else f"{done}, with more to do"

    def _look(self, time: int) -> None:
        since = time - config().related_days * DAY
        self._articles.look(since)
        self._reads.look(since)
        leaving = self._editions.keys() - self._articles.recent.keys()
        related_lists.delete(leaving)
        self._remove(leaving)
        if not related_lists.sign(self._name):
            self._lists.forget_lists()
            related_lists.delete(related_lists.listed() - self._articles.recent.keys())

    def _index_some(self, waiting: list[Entry]) -> bool:
        self._put(articles.with_text(_newest_part(waiting)))
        return bool(waiting)

    def _write_some(self) -> bool:
        def write(changed: Lists) -> None:
            related_lists.save(changed)
            self._done["written"] += len(changed)

        return self._lists.refresh_some(LISTS_AT_ONCE, write)

    def _analyse_some(self, waiting: list[Entry]) -> bool:
        """An old article is in the index only for as long as its analysis takes."""
        part = articles.with_text(_newest_part(waiting))
        self._put([a for a in part if Entry.of(a).edition != self._editions.get(a["number"])])
        try:
            articles.derive({each["number"]: {"analysis": self._analysis(each)} for each in part})
        finally:
            self._remove({each["number"] for each in part} - self._articles.recent.keys())
        self._done["analysed"] += len(part)
        return bool(waiting)

    def _analysis(self, article: mongo.Document) -> mongo.Document:
        collection, number = self._lists.collection, article["number"]
        analysis = {"version": article["version"], "among": len(self._editions)}
        if "keywords" not in article and collection.documents[number].terms:
            analysis["keywords"] = list(keywords(*text_of(article), collection.index.frequencies))
        return analysis | dict(analyse(collection, number))

    def _put(self, part: list[mongo.Document]) -> None:
        if not part:
            return
        documents = [Document.of(article, _story_of(article)) for article in part]
        self._lists.put(embedded(documents, part, config().embedding_model))
        self._editions |= {article["number"]: Entry.of(article).edition for article in part}

    def _remove(self, numbers: set[int]) -> None:
        self._lists.remove(numbers)
        for number in numbers:
            del self._editions[number]


def _until(deadline: float, step: Callable[[], bool]) -> bool:
    """Take steps while they say that there is more. False if time ran out first."""
    while step():
        if monotonic() >= deadline:
            return False
    return True


def _newest_part(waiting: list[Entry]) -> list[int]:
    """Takes it off the list, so that a backlog never keeps a new article waiting."""
    part = [entry.number for entry in waiting[-ARTICLES_AT_ONCE:]]
    del waiting[-ARTICLES_AT_ONCE:]
    return part


def _story_of(article: mongo.Document) -> int | None:
    return (article["analysis"]["story"] or None) if is_analysed(article) else None
