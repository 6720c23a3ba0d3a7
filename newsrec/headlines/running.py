"""A process's copy of the running tests, which gives each reader their variants' cards."""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

from redis import RedisError

from exposure.record import Item, variant_in
from newsrec.articles.cards import Card, Headline
from newsrec.headlines import assignments
from newsrec.models import HeadlineTest

_with_headline = lru_cache(maxsize=4096)(Card.with_headline)


class RunningTests:
    def __init__(self) -> None:
        self._by_article: dict[int, HeadlineTest] = {}

    def refresh(self) -> None:
        running = HeadlineTest.objects.filter(ended_at=None).defer("figures")
        self._by_article = {test.article: test for test in running}

    def cards_for(
        self, reader_id: str, articles: Iterable[int], cards: dict[int, Card], remember: bool
    ) -> Mapping[int, Card]:
        """Returns the cards, with the reader's variant for each of these articles that is on test.

        Only then is Redis asked, once. Nobody in particular gets the baseline, which never changes.
        """
        if not (running := self._by_article):
            return cards
        on_test = (running[article] for article in articles if article in running)
        if not (tests := [test for test in on_test if test.basis == cards[test.article].basis]):
            return cards
        chosen = {
            test.pk: assignments.drawn(reader_id, test.pk, test.shares)
            if reader_id
            else test.baseline
            for test in tests
        }
        if reader_id and remember:
            with suppress(RedisError):
                chosen = assignments.keep(reader_id, chosen)
        theirs = {
            test.article: _with_headline(cards[test.article], headline_of(test, chosen[test.pk]))
            for test in tests
        }
        return ChainMap(theirs, cards)

    def remember(self, reader_id: str, items: Iterable[Item]) -> None:
        """Stores the variants on a page that was made without `remember`."""
        running = {test.pk: test for test in self._by_article.values()}
        shown = filter(None, map(variant_in, items))
        if chosen := {
            test: running[test].names.index(name) for name, test in shown if test in running
        }:
            assignments.keep(reader_id, chosen)


def headline_of(test: HeadlineTest, variant: int) -> Headline:
    return Headline(**test.variants[variant], test=test.pk)
