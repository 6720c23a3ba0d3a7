"""What may not be on a page. Each filter marks the articles that it removes, and says why."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from newsrec_core.arrays import Mask, Numbers, among, numbers
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.slate import Removal

Filter: TypeAlias = Callable[[Context, Numbers], Iterator[Removal]]


def unavailable(context: Context, articles: Numbers) -> Iterator[Removal]:
    catalogue, time = context.catalogue, context.query.time
    yield Removal("unpublished", catalogue.published[articles] > time)
    yield Removal("expired", catalogue.expires[articles] <= time)
    yield Removal("withdrawn", catalogue.withdrawn[articles])


def ruled_out(context: Context, articles: Numbers) -> Iterator[Removal]:
    for rule in context.rules:
        if rule.action == "exclude":
            yield Removal("ruled out", rule.covers(articles, context.catalogue))


def held_back(context: Context, articles: Numbers) -> Iterator[Removal]:
    if (held := context.snapshot.held_back) is not None:
        yield Removal("held back", held[articles])


def buried(context: Context, articles: Numbers) -> Iterator[Removal]:
    """What is buried at the very end waits until nothing else is left; see `steering.steered`."""
    for rule in context.rules_to("bury"):
        if not rule.factor:
            yield Removal("buried", rule.covers(articles, context.catalogue))


def known_to_reader(context: Context, articles: Numbers) -> Iterator[Removal]:
    if len(context.reads):
        yield Removal("read", _copy_of_any(context, articles, context.reads))
    if len(disliked := context.articles_with(EventType.DISLIKE)):
        yield Removal("disliked", _copy_of_any(context, articles, disliked))


def turned_off(context: Context, articles: Numbers) -> Iterator[Removal]:
    if context.choices("off"):
        yield Removal("turned off", context.turned("off", articles))


def unrequested(context: Context, articles: Numbers) -> Iterator[Removal]:
    query, catalogue = context.query, context.catalogue
    for facet, values in query.labels.items():
        matching = np.zeros(len(catalogue.published), bool)
        for value in values:
            matching[catalogue.shelf(facet, value).articles] = True
        yield Removal(f"another {facet}", ~matching[articles])
    if query.max_age is not None:
        yield Removal("too old", catalogue.published[articles] < query.time - query.max_age)
    if query.exclude:
        excluded = numbers(sorted(catalogue.number_of.get(id, 0) for id in query.exclude))
        yield Removal("excluded", among(articles, excluded))


def served(already: Numbers) -> Filter:
    def remove(context: Context, articles: Numbers) -> Iterator[Removal]:
        if len(already):
            yield Removal("served", _copy_of_any(context, articles, already))

    return remove


def sift(
    context: Context, articles: Numbers, filters: Sequence[Filter]
) -> tuple[Mask, list[Removal]]:
    """Which articles are kept, and what was removed."""
    removals = [removal for remove in filters for removal in remove(context, articles)]
    removed = np.zeros(len(articles), bool)
    for removal in removals:
        removed |= removal.removed
    return ~removed, removals


def matching(context: Context, articles: Numbers, filters: Sequence[Filter]) -> Iterator[Numbers]:
    """The articles that pass, in order and in ever larger parts, so a caller can stop early."""
    start, step = 0, 128
    while start < len(articles):
        part = context.catalogue.known(articles[start : start + step])
        yield part[sift(context, part, filters)[0]]
        start, step = start + step, step * 4


def _copy_of_any(context: Context, articles: Numbers, others: Numbers) -> Mask:
    copy_set = context.catalogue.copy_set
    return among(copy_set[articles], np.sort(copy_set[context.catalogue.known(others)]))
