"""The site as an arm sees it: with another model or other hot values, or less what is held back."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hotlist.values import hot_ranking
from newsrec.base import clock
from newsrec.base.errors import StoreDown
from newsrec.engine import FEATURES
from newsrec.policy.registry import ArmPlacement, ExperimentRegistry
from newsrec.storage import deadlines, rankers
from newsrec_core.arrays import Mask, padded
from newsrec_core.article import Article
from newsrec_core.byline import Byline
from newsrec_core.catalogue import Catalogue
from newsrec_core.policy import Policy
from newsrec_core.ranker import Ranker
from newsrec_core.snapshot import RankedList, Snapshot


class Treatment(NamedTuple):
    """Everything that one reader's page is made from, given their arms."""

    arms: dict[str, str]  # by experiment
    policy: Policy
    snapshot: Snapshot
    external: bool

    @property
    def version(self) -> str:
        model = self.snapshot.model
        return f"{self.policy.version}/{model.version if model else 0}"


class Variants:
    """A process's cache of the arms' models, hot lists and held-back articles."""

    def __init__(self) -> None:
        self._models: dict[int, Ranker | None] = {}  # by version
        self._hot: tuple[RankedList | None, dict[str, RankedList]] = None, {}
        self._held: tuple[object, Catalogue, Mask] = None, Catalogue(), np.zeros(0, bool)

    def treatment(self, placement: ArmPlacement, snapshot: Snapshot) -> Treatment:
        if placement.model is not None:
            with suppress(StoreDown):  # the site's own model then serves, and the exposure says so
                snapshot = replace(snapshot, model=self._model(placement.model))
        if placement.has_own_hot:
            snapshot = replace(snapshot, hot=self._hot_for(placement.policy, snapshot))
        return Treatment(placement.arms, placement.policy, snapshot, placement.external)

    def load_models(self, registry: ExperimentRegistry) -> None:
        """Loads the arms' models ahead of time, so that no page waits for MongoDB."""
        named = {arm.model or 0 for each in registry.on_readers for arm in each.design.arms}
        known = self._models
        self._models = {each: known[each] if each in known else _load(each) for each in named}

    def held_back(self, registry: ExperimentRegistry, catalogue: Catalogue) -> Mask | None:
        """Returns the held-back articles, as a mask. Only changed articles are assigned again."""
        if not registry.on_receivers:
            return None
        last_registry, known, held = self._held
        if registry is not last_registry:
            known, held = Catalogue(), held[:0]
        if catalogue is not known:
            held = padded(held, len(catalogue.published))
            for number, article in catalogue.articles.items():
                if known.articles.get(number) is not article:
                    held[number] = _is_held_back(article, registry)
            self._held = registry, catalogue, held
        return held

    def _model(self, version: int) -> Ranker | None:
        if version not in (models := self._models):
            models[version] = deadlines.mongodb(_load, version)
        return models[version]

    def _hot_for(self, policy: Policy, snapshot: Snapshot) -> RankedList:
        """Returns an arm's hot list. It is renewed with the site's own, so that none is fresher."""
        if self._hot[0] is not snapshot.hot:
            self._hot = snapshot.hot, {}
        lists, readers = self._hot[1], snapshot.counters.by_article.readers
        if policy.version not in lists:
            lists[policy.version] = hot_ranking(snapshot.catalogue, readers, clock.now(), policy)
        return lists[policy.version]


def author_ids(authors: tuple[str, ...]) -> list[str]:
    return [Byline("author", name).id for name in authors]


def _is_held_back(article: Article, registry: ExperimentRegistry) -> bool:
    by_author = (registry.holds_back("author", id) for id in author_ids(article.authors))
    return registry.holds_back("article", article.id) or any(by_author)


def _load(version: int) -> Ranker | None:
    return rankers.load(version, FEATURES) if version else None
