"""Which of the site's articles a list is open to, by its filters and its reader's languages."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import NO_NUMBERS, Mask, Numbers, numbers
from newsrec_core.catalogue import Catalogue
from newsrec_core.query import Query
from newsrec_core.rule import Rule

_PROMOTING = ("pin", "must_know", "boost")
_LOOKED_AT = 50  # times as many articles as are wanted, so that a rare label costs no whole scan
_PART = 8192


class Eligibility(NamedTuple):
    """What the filters need to know of one list, and what recall narrows its sources by."""

    languages: frozenset[str] = frozenset()  # the reader's; none if the list keeps to none
    among: Numbers | None = None  # ascending
    sponsored: Numbers | None = NO_NUMBERS  # those that were asked for, ascending; None for all
    matching: Mask | None = None  # by number: it has the labels, the access and a language wanted

    @classmethod
    def of(
        cls, query: Query, catalogue: Catalogue, rules: tuple[Rule, ...], languages: frozenset[str]
    ) -> "Eligibility":
        among = None
        if query.among is not None:
            among = np.unique(numbers(filter(None, map(catalogue.number_of.get, query.among))))
        sponsored = _sponsored(query, catalogue, rules, among)
        return cls(languages, among, sponsored, _matching(query, catalogue, languages))

    def first(self, articles: Numbers, count: int) -> Numbers:
        """Returns the first so many of the articles that match. The filters still have to pass."""
        if self.matching is None:
            return articles[:count]
        articles = articles[: count * _LOOKED_AT]
        return articles[self.matching.take(articles, mode="clip")][:count]

    def in_parts(self, articles: Numbers) -> Iterator[Numbers]:
        """Yields the articles that match, in order, so that the filters see few that don't."""
        if self.matching is None:
            yield articles
            return
        for start in range(0, len(articles), _PART):
            part = articles[start : start + _PART]
            yield part[self.matching.take(part, mode="clip")]


def languages_of(query: Query, catalogue: Catalogue, read: Numbers) -> frozenset[str]:
    """Returns the site's languages that the reader has read, has chosen or is asking in.

    It returns none where there is nothing to keep to: a filter names the language, or the reader
    has all of the site's languages or none of the main ones of the list's editions.
    """
    coding = catalogue.language
    if len(coding.values) <= 2 or "language" in query.labels:
        return frozenset()
    theirs = {coding.values[code] for code in set(coding.of[read].tolist())}
    theirs.update(query.reader.profile.languages, query.asked_in)
    if catalogue.main_languages(query.editions).isdisjoint(theirs):
        return frozenset()
    known = frozenset(language for language in theirs if coding.codes.get(language))
    return known if len(known) < len(coding.values) - 1 else frozenset()


def _matching(query: Query, catalogue: Catalogue, languages: frozenset[str]) -> Mask | None:
    if not (query.labels or query.not_tags or languages or query.paywalled is not None):
        return None

    def mask() -> Mask:
        masks = [catalogue.having(*wanted) for wanted in query.labels.items()]
        if query.not_tags:
            masks.append(~catalogue.having("tag", query.not_tags))
        if query.paywalled is not None:
            masks.append(catalogue.paywalled == query.paywalled)
        if languages:
            masks.append(catalogue.readable_in(languages))
        return np.asarray(np.all(masks, axis=0))

    key = *query.labels.items(), query.not_tags, query.paywalled, languages
    return catalogue.remembered(key, mask)


def _sponsored(
    query: Query, catalogue: Catalogue, rules: tuple[Rule, ...], among: Numbers | None
) -> Numbers | None:
    """Returns the sponsored articles that the list's own options or its rules ask for.

    A rule for a section doesn't ask for the adverts in it. One for a label of adverts alone does.
    """
    if among is not None or "sponsored" in query.labels.get("kind", ()):
        return None
    if not rules or not catalogue.has_sponsored:
        return NO_NUMBERS
    asked = [NO_NUMBERS]
    for rule in rules:
        if rule.action in _PROMOTING:
            lists = (catalogue.by_label(*label).articles for label in rule.labels)
            adverts = (each for each in lists if catalogue.sponsored[each].all())
            asked += (catalogue.named_by(rule), *(catalogue.open_to(rule, a) for a in adverts))
    return np.sort(np.concatenate(asked))
