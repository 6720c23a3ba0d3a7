"""Holds both indexes in memory, and brings the stored analyses and lists up to date from them."""

import secrets
from collections import Counter
from collections.abc import Callable
from time import monotonic

import numpy as np

from newsrec.base.config import config
from newsrec.base.plurals import counted
from newsrec.related.article_tail import ArticleTail, edition_of, found_story
from newsrec.related.lists import Lists, RelatedLists
from newsrec.related.read_tail import ReadTail
from newsrec.storage import articles, mongo, related_lists
from newsrec.text.analysis import METHOD, analyse
from newsrec.text.document import Document
from newsrec.text.embeddings import embedded
from newsrec.text.keywords import keywords_of
from newsrec.text.stories.given import given_story
from newsrec_core.arrays import Integers, grown
from newsrec_core.time import DAY

LENGTH = 30  # longer than a list is shown, since a reader will have read some
ARTICLES_AT_ONCE = 100
# Each step passes over the whole index, so on a large one it takes this share of it instead.
SHARE_AT_ONCE = 1 / 50
MOST_AT_ONCE = 1000  # as a run can't end in the middle of a step
LISTS_AT_ONCE = 2000
# While an archive is analysed, so many of its articles stay indexed for the next batches, so that
# a story doesn't end where a batch does.
ARCHIVE_KEPT = 1000


class IndexUpdater:
    """The updater of both indexes. It starts empty, and a run carries on where the last stopped."""

    def __init__(self) -> None:
        self._name = secrets.token_hex(8)
        self._lists = RelatedLists(LENGTH)
        self._articles, self._reads = ArticleTail(), ReadTail(self._lists)
        self._indexed = self._lists.collection.documents
        self._editions: Integers = np.zeros(0, np.int64)  # by number; 0 if it isn't in the index
        self._archive: list[int] = []  # the old articles that are kept, oldest first
        self._done: Counter[str] = Counter()

    def run(self, time: int, seconds: float) -> str:
        """Works for about `seconds`, and says what it did. Each kind of work gets a step."""
        deadline, self._done = monotonic() + seconds, Counter()
        self._look(time)
        unindexed = self._articles.to_index(self._editions)
        finished = whole = _until(deadline, lambda: self._index_some(unindexed))
        finished &= _until(deadline, self._reads.step)
        if finished:  # half an index would replace good lists with worse ones
            self._lists.allow(self._articles.allowed(time))
            finished = _until(deadline, self._write_some)
        self._reopen_reworded()
        unanalysed = self._articles.to_analyse(len(self._indexed))
        finished &= _until(deadline, lambda: self._analyse_some(unanalysed, whole))
        if finished := finished and self._reads.is_current:
            related_lists.record(related_lists.Progress(time, self._reads.sequence))
        analysed, written = self._done["analysed"], self._done["written"]
        done = f"{counted(analysed, 'article')} analysed and {counted(written, 'list')} changed"
        return done if finished else f"{done}, with more to do"

    def _look(self, time: int) -> None:
        since = time - config().related_days * DAY
        self._articles.look(since)
        self._reads.look(since)
        recent = self._articles.recent
        self._editions = grown(self._editions, len(recent))
        old = np.flatnonzero(~recent & (self._editions[: len(recent)] > 0))
        self._remove(np.setdiff1d(old, self._archive).tolist())
        if not related_lists.sign(self._name):  # another process has had a turn since this one
            collection = self._lists.collection
            collection.stories.restore(self._articles.stories(collection.originals))
            self._lists.forget_lists()
            related_lists.delete(related_lists.listed() - set(np.flatnonzero(recent).tolist()))

    def _reopen_reworded(self) -> None:
        """Has the first article with a notice analysed again, now that a second has it too."""
        collection = self._lists.collection
        self._articles.reopen(collection.members_of(collection.index.reworded))
        collection.index.reworded.clear()

    def _index_some(self, waiting: list[int]) -> bool:
        self._put(self._newest_part(waiting))
        return bool(waiting)

    def _write_some(self) -> bool:
        def write(changed: Lists) -> None:
            related_lists.save(changed)
            self._done["written"] += len(changed)

        return self._lists.refresh_some(LISTS_AT_ONCE, write)

    def _analyse_some(self, waiting: list[int], whole: bool) -> bool:
        """Analyses a batch, indexing old articles only for a while. Returns whether more wait.

        Unless the index is `whole`, it may lack a story's earlier pieces, so the batch stays due.
        """
        part = self._newest_part(waiting)
        self._put([each for each in part if edition_of(each) != self._editions[each["number"]]])
        among = len(self._indexed) if whole else 0
        analyses = {each["number"]: self._analysis(each) | {"among": among} for each in part}
        self._save_moves()
        # An article's story may have merged since its own analysis, on a later one's evidence.
        for each in part:
            analyses[each["number"]] |= self._story_now(each)
        articles.derive({number: {"analysis": each} for number, each in analyses.items()})
        self._keep_old(list(analyses), ARCHIVE_KEPT if waiting else 0)
        self._done["analysed"] += len(part)
        return bool(waiting)

    def _keep_old(self, analysed: list[int], most: int) -> None:
        """Keeps so many old articles indexed, the last to be analysed, and removes the others."""
        numbers = dict.fromkeys(analysed + self._archive)
        old = [number for number in numbers if not self._articles.recent[number]]
        self._remove(old[most:])
        self._archive = old[:most]

    def _newest_part(self, waiting: list[int]) -> list[mongo.Document]:
        """Takes the newest batch off `waiting`, so that a backlog never delays a new article."""
        count = min(max(ARTICLES_AT_ONCE, int(len(self._indexed) * SHARE_AT_ONCE)), MOST_AT_ONCE)
        part = waiting[-count:]
        del waiting[-count:]
        return articles.with_text(part)

    def _analysis(self, article: mongo.Document) -> mongo.Document:
        collection, number = self._lists.collection, article["number"]
        analysis = {"version": article["version"], "method": METHOD}
        if "keywords" not in article and collection.documents[number].terms:
            analysis["keywords"] = keywords_of(article, collection.index)
        return analysis | dict(analyse(collection, number))

    def _story_now(self, article: mongo.Document) -> mongo.Document:
        collection, given = self._lists.collection, given_story(article)
        document = collection.documents[article["number"]]
        found = collection.stories.story_of[document.copy_set] if document.terms else 0
        return {"story": given or found, "story_given": bool(given)}

    def _save_moves(self) -> None:
        moves = self._lists.collection.stories.moves
        articles.move_pieces(moves)
        moves.clear()

    def _put(self, part: list[mongo.Document]) -> None:
        if not part:
            return
        documents = [Document.of(article, found_story(article)) for article in part]
        self._lists.put(embedded(documents, part, config().embedding_model))
        self._lists.collection.give_stories(part)
        self._save_moves()
        self._editions[[article["number"] for article in part]] = list(map(edition_of, part))

    def _remove(self, numbers: list[int]) -> None:
        related_lists.delete(numbers)
        self._lists.remove(numbers)
        self._editions[numbers] = 0


def _until(deadline: float, step: Callable[[], bool]) -> bool:
    """Takes steps while they say that there is more. Returns False if time ran out first."""
    while step():
        if monotonic() >= deadline:
            return False
    return True
