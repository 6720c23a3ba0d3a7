"""A story's pieces, and which of them are new to a reader."""

from dataclasses import dataclass

import numpy as np

from newsrec.engine import FILTERS
from newsrec.engine.related import beside
from newsrec.web.app.visit import AppVisit
from newsrec_core.arrays import Mask, Numbers, numbers
from newsrec_core.article import Article
from newsrec_core.context import Context
from newsrec_core.time import NEVER
from ranking import filters
from ranking.rerank import one_of_each

_MOST_PIECES = 200  # of one story, the newest


@dataclass(frozen=True)
class StoryPieces:
    article: Article  # the piece that it was found by
    others: list[int]  # the other pieces that may be shown, newest first
    new: list[int]  # of those, the unread ones that appeared since the reader first came to it
    since: int

    @classmethod
    def of(
        cls, visit: AppVisit, context: Context, article: Article, since: int = NEVER
    ) -> "StoryPieces":
        context = context.for_list(beside(article, context.query), context.rules)
        pieces = _other_pieces(context, article)
        if not len(pieces):
            return cls(article, [], [], since)
        if visit.visitor.profiling:
            reads = visit.history.reads
            times = reads["time"].compress(_in_story(visit, article, reads["article"]))
            since = int(times.min(initial=since))
        available = _kept(context, pieces, filters.BARRED)
        unread, cards = _kept(context, pieces, FILTERS), visit.site_cache.cards
        return cls(article, available, [n for n in unread if cards[n].appeared_at > since], since)

    def hides_new(self, visit: AppVisit) -> bool:
        """Returns whether the reader's settings keep any piece from being new to them."""
        context = visit.context()
        context = context.for_list(beside(self.article, context.query), context.rules)
        hidden = hidden_by_settings(context, _other_pieces(context, self.article))
        return any(visit.site_cache.cards[n].appeared_at > self.since for n in hidden.tolist())


def hidden_by_settings(context: Context, articles: Numbers) -> Numbers:
    """Returns the unread articles that are left out only for the reader's choices or languages."""
    others = [each for each in FILTERS if each is not filters.turned_off]
    unread = filters.keep(context, articles, others)
    is_shown, _ = filters.sift(context, unread, (filters.turned_off, filters.foreign))
    return unread.compress(~is_shown)


def followed(visit: AppVisit) -> list[StoryPieces]:
    """Returns the stories that the reader follows, the most recently followed first."""
    if not (follows := visit.records.follows):
        return []
    articles, context = visit.catalogue.articles, visit.context()
    stories = {
        article.story or article.number: StoryPieces.of(visit, context, article, since)
        for number, since in follows
        if (article := articles.get(number))
    }
    return list(stories.values())


def is_followed(visit: AppVisit, article: Article) -> bool:
    """Returns whether the reader follows this article's story, by any of its pieces."""
    pieces = numbers(number for number, _ in visit.records.follows)
    return bool(_in_story(visit, article, pieces).any())


def _in_story(visit: AppVisit, article: Article, others: Numbers) -> Mask:
    catalogue = visit.catalogue
    same = (catalogue.story[catalogue.known(others)] == article.story) & bool(article.story)
    return np.asarray(same | (others == article.number))


def _other_pieces(context: Context, article: Article) -> Numbers:
    if not article.story:
        return numbers()
    catalogue = context.catalogue
    pieces = np.flatnonzero(catalogue.story == article.story).astype(np.int32)
    pieces = pieces.compress(catalogue.copy_set[pieces] != (article.copy_of or article.number))
    newest: Numbers = pieces[np.argsort(-catalogue.published[pieces], kind="stable")[:_MOST_PIECES]]
    return newest


def _kept(context: Context, pieces: Numbers, allowed: tuple[filters.Filter, ...]) -> list[int]:
    kept = filters.keep(context, pieces, (*allowed, filters.foreign))
    found: list[int] = one_of_each(kept, context.catalogue).tolist()
    return found
