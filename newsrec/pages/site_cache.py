"""The site cache: a process's copy of the site, so that a page needs neither SQL nor MongoDB."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from exposure.position import click_rates
from exposure.record import Item
from newsrec.articles.cards import Card
from newsrec.engine import FEATURES
from newsrec.headlines.running import RunningTests
from newsrec.pages.counter_subscriber import CounterSubscriber
from newsrec.pages.unlogged import UnloggedServings
from newsrec.pages.url_cache import UrlCache
from newsrec.policy.registry import ExperimentRegistry
from newsrec.policy.rule_cache import RuleCache
from newsrec.policy.variants import Treatment, Variants
from newsrec.storage import articles, hot_list, rankers, results
from newsrec_core.arrays import numbers
from newsrec_core.policy import Policy
from newsrec_core.ranker import Ranker
from newsrec_core.slate import Pick
from newsrec_core.snapshot import Snapshot


class SiteCache:
    """The cached site. Each `refresh_` method reads one store, so a slow one delays no other."""

    def __init__(self) -> None:
        self._subscriber = CounterSubscriber()
        self.snapshot = Snapshot(counters=self._subscriber.counters)
        self.cards: dict[int, Card] = {}
        self.urls = UrlCache()
        self.noticed = numbers()  # the articles that have had a correction or retraction, ascending
        self.headline_tests = RunningTests()
        self.unlogged = UnloggedServings()
        self.registry = ExperimentRegistry()
        self._variants = Variants()
        self._rule_cache = RuleCache()
        self._articles_since: datetime | None = None
        self._hot_version: bytes | None = None
        self._model_version: int | None = None
        self._model: Ranker | None = None

    @property
    def policy(self) -> Policy:
        """The policy that pages are made by: the settings, with the editors' rules."""
        return self._rule_cache.policy

    def treatment(self, reader_id: str, has_own_list: bool = False) -> Treatment:
        """Returns the policy and the snapshot for this reader, given their arms in experiments."""
        placement = self.registry.place(reader_id, self.policy, has_own_list)
        return self._variants.treatment(placement, self.snapshot)

    def cards_for(
        self, reader_id: str, articles: Iterable[int], *, remember: bool = True
    ) -> Mapping[int, Card]:
        """Returns the cards to show a reader, with their own variants of these articles."""
        return self.headline_tests.cards_for(reader_id, articles, self.cards, remember)

    def exposure_items(
        self, picks: Iterable[Pick], cards: Mapping[int, Card] | None = None
    ) -> list[Item]:
        """Returns picks as the log records them. Give the `cards` if they came from `cards_for`."""
        shown = self.cards if cards is None else cards
        return [_item(pick, shown[pick.article]) for pick in picks]

    def refreshed(self) -> "SiteCache":
        self.refresh_from_sql()
        self.refresh_from_mongodb()
        self.refresh_from_redis()
        return self

    def refresh_from_sql(self) -> None:
        self._rule_cache.refresh()
        self.headline_tests.refresh()
        if (registry := self.registry.refreshed()) is not self.registry:
            self.registry = registry
            self._swap()

    def refresh_from_mongodb(self) -> None:
        started = articles.server_time()
        revisions = articles.revisions_since(self._articles_since)
        stale = [
            n for n, r in revisions.items() if n not in self.cards or self.cards[n].revision != r
        ]
        facts, cards = [], {}
        for document in articles.by_number(stale):
            facts.append(articles.facts(document))
            cards[document["number"]] = Card.of(document)
            is_standing = "withdrawn_at" not in document
            self.urls.put(
                document["number"], document.get("canonical_url") if is_standing else None
            )
        groups, model = results.groups(), self._serving_model()
        self.cards.update(cards)  # first, so that no snapshot has an article without a card
        if noticed := [number for number, card in cards.items() if card.noticed_at]:
            self.noticed = numbers(sorted({*noticed, *self.noticed.tolist()}))
        catalogue = self.snapshot.catalogue.with_articles(facts)
        self._swap(catalogue=catalogue, groups=groups, model=model)
        self._articles_since = started
        self._variants.load_models(self.registry)
        self.unlogged.save(catalogue)

    def refresh_from_redis(self) -> None:
        self._subscriber.catch_up()
        counters = self._subscriber.counters
        if counters is not self.snapshot.counters:
            self._swap(counters=counters)
        # An emptied Redis has no version, and the last list serves until the next is made.
        if (version := hot_list.version()) not in (None, self._hot_version):
            self._swap(hot=hot_list.load(), click_rates=click_rates(counters.by_article))
            self._hot_version = version

    def _serving_model(self) -> Ranker | None:
        if (version := rankers.serving_version()) != self._model_version:
            self._model_version, self._model = version, rankers.load(version, FEATURES)
        return self._model

    def _swap(self, **parts: Any) -> None:
        with self._subscriber.lock:
            catalogue = parts.get("catalogue", self.snapshot.catalogue)
            held_back = self._variants.held_back(self.registry, catalogue)
            snapshot = replace(self.snapshot, held_back=held_back, **parts)
            snapshot.counters.join(catalogue.joined_to)
            self.snapshot = snapshot


def _item(pick: Pick, card: Card) -> Item:
    item = pick.article, pick.reason.source, card.version, pick.chance
    return (*item, card.headline.name, card.headline.test) if card.headline else item
