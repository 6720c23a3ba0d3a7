"""Places each topic among the factors, at the middle of its articles."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from newsrec.offline.als.model import Model
from newsrec_core.arrays import Floats
from newsrec_core.catalogue import Catalogue

FEWEST_ARTICLES = 2
MOST = 2000
ROUNDING = 1e-10  # what is left of a visitor whose pages nobody else has read


@dataclass(frozen=True)
class TopicVectors:
    names: list[tuple[str, str]]  # each one's kind and value
    vectors: Floats

    def for_visitor(self, vector: Floats) -> list[tuple[str, str, float]]:
        """Returns the topics that the visitor is drawn to, with scores, the highest first."""
        scores = (self.vectors @ vector).tolist()
        ranked = sorted(zip(self.names, scores, strict=True), key=lambda pair: -pair[1])
        return [(kind, value, score) for (kind, value), score in ranked if score > ROUNDING]


def topics_of(model: Model, catalogue: Catalogue) -> TopicVectors:
    """Returns vectors for categories and tags, and for keywords of articles that have neither."""
    places: dict[tuple[str, str], list[int]] = defaultdict(list)
    spelling: dict[tuple[str, str], tuple[str, str]] = {}
    for place, number in enumerate(model.articles.tolist()):
        article = catalogue.articles[number]
        given = [("category", article.category), *(("tag", tag) for tag in article.tags)]
        labels = [label for label in given if label[1]]
        for kind, value in labels or [("keyword", keyword) for keyword in article.keywords]:
            places[spelling.setdefault((kind, value.casefold()), (kind, value))].append(place)
    largest = sorted(places, key=lambda name: -len(places[name]))[:MOST]
    names = [name for name in largest if len(places[name]) >= FEWEST_ARTICLES]
    middles = [model.factors[places[name]].mean(axis=0) for name in names]
    return TopicVectors(names, np.array(middles, np.float32).reshape(-1, model.factors.shape[1]))
