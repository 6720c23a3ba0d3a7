"""The filters that keep articles off a page. Each marks what it removes, and says why."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from newsrec_core.arrays import Integers, Mask, Numbers, among, numbers
from newsrec_core.context import Context
from newsrec_core.int_set import VACANT, cell_of, int_set_for, is_new
from newsrec_core.kernel import kernel
from newsrec_core.slate import Removal

Filter: TypeAlias = Callable[[Context, Numbers], Iterator[Removal]]


def unavailable(context: Context, articles: Numbers) -> Iterator[Removal]:
    catalogue = context.catalogue
    states = catalogue.published, catalogue.expires, catalogue.withdrawn
    removed = _unavailable(articles, *states, context.query.time)
    yield Removal("unpublished", removed[0])
    yield Removal("expired", removed[1])
    yield Removal("withdrawn", removed[2])


def ruled_out(context: Context, articles: Numbers) -> Iterator[Removal]:
    for rule in context.rules:
        if rule.action == "exclude":
            yield Removal("ruled out", context.catalogue.covered_by(rule, articles))


def held_back(context: Context, articles: Numbers) -> Iterator[Removal]:
    if (held := context.snapshot.held_back) is not None:
        yield Removal("held back", held[articles])


def buried(context: Context, articles: Numbers) -> Iterator[Removal]:
    """Removes what is buried at the very end; `steering.steered` uses it to fill a short page."""
    for rule in context.rules_to("bury"):
        if not rule.factor:
            yield Removal("buried", context.catalogue.covered_by(rule, articles))


def sponsored(context: Context, articles: Numbers) -> Iterator[Removal]:
    """Removes the sponsored articles that no option, module or rule has asked for."""
    if context.catalogue.has_sponsored and (asked := context.eligibility.sponsored) is not None:
        yield Removal("sponsored", context.catalogue.sponsored[articles] & ~among(articles, asked))


def known_to_reader(context: Context, articles: Numbers) -> Iterator[Removal]:
    copy_set = context.catalogue.copy_set
    if len(context.opened):
        yield Removal("read", _copy_of_any(copy_set, articles, context.opened))
    if len(context.disliked):
        yield Removal("disliked", _copy_of_any(copy_set, articles, context.disliked))


def foreign(context: Context, articles: Numbers) -> Iterator[Removal]:
    if languages := context.eligibility.languages:
        yield Removal("foreign", ~context.catalogue.readable_in(languages)[articles])


def turned_off(context: Context, articles: Numbers) -> Iterator[Removal]:
    if context.choices("off"):
        yield Removal("turned off", context.turned("off", articles))


def unrequested(context: Context, articles: Numbers) -> Iterator[Removal]:
    query, catalogue = context.query, context.catalogue
    for facet, values in query.labels.items():
        yield Removal(f"another {facet}", ~catalogue.having(facet, values)[articles])
    if query.not_tags:
        yield Removal("other tags", catalogue.having("tag", query.not_tags)[articles])
    if context.eligibility.among is not None:
        yield Removal("other articles", ~among(articles, context.eligibility.among))
    if query.paywalled is not None:
        yield Removal("another access", catalogue.paywalled[articles] != query.paywalled)
    if query.max_age is not None:
        yield Removal(
            "too old", catalogue.last_news(articles, query.time) < query.time - query.max_age
        )
    if query.exclude:
        excluded = numbers(sorted(catalogue.number_of.get(id, 0) for id in query.exclude))
        yield Removal("excluded", among(articles, excluded))


# What no list may show, not even one that the reader asked for by name.
BARRED: tuple[Filter, ...] = (unavailable, ruled_out, sponsored, turned_off)


def any_of(already: Numbers, reason: str) -> Filter:
    """Returns a filter that removes these articles and their copies."""

    def remove(context: Context, articles: Numbers) -> Iterator[Removal]:
        if len(already):
            yield Removal(reason, _copy_of_any(context.catalogue.copy_set, articles, already))

    return remove


def sift(
    context: Context, articles: Numbers, filters: Sequence[Filter]
) -> tuple[Mask, list[Removal]]:
    """Applies the filters, and returns a mask of the articles kept and what each one removed."""
    articles = np.array(articles, np.int32)  # any other layout would be compiled for anew
    removals = [removal for remove in filters for removal in remove(context, articles)]
    marks = b"".join([removal.removed.tobytes() for removal in removals])
    return _unmarked(marks, len(articles)), removals


def keep(context: Context, articles: Numbers, filters: Sequence[Filter]) -> Numbers:
    """Returns the articles that pass the filters, in order."""
    return articles.compress(sift(context, articles, filters)[0])


def matching(context: Context, articles: Numbers, filters: Sequence[Filter]) -> Iterator[Numbers]:
    """Yields the articles that pass, in order and in growing parts, so a caller can stop early."""
    start, step = 0, 128
    while start < len(articles):
        yield keep(context, context.catalogue.known(articles[start : start + step]), filters)
        start, step = start + step, step * 4


@kernel()
def _unmarked(marks: bytes, count: int) -> Mask:
    """Returns which articles no mask marks, given the masks' bytes end to end."""
    kept = np.ones(count, np.bool_)
    for start in range(0, len(marks), max(count, 1)):
        for index in range(count):
            kept[index] &= marks[np.uint32(start + index)] == 0
    return kept


@kernel()
def _unavailable(
    articles: Numbers, published: Integers, expires: Integers, withdrawn: Mask, time: int
) -> Mask:
    removed = np.empty((3, len(articles)), np.bool_)
    for index, article in enumerate(articles):
        removed[0, index], removed[1, index] = published[article] > time, expires[article] <= time
        removed[2, index] = withdrawn[article]
    return removed


@kernel()
def _copy_of_any(copy_set: Numbers, articles: Numbers, others: Numbers) -> Mask:
    cells, found = int_set_for(len(others) + 64), np.empty(len(articles), np.bool_)
    for other in others:
        is_new(cells, copy_set[other] if other < len(copy_set) else 0)
    for index, article in enumerate(articles):
        found[index] = cells[cell_of(cells, copy_set[article])] != VACANT
    return found
