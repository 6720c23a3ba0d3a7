"""Filters and sorts every article at once, on the arrays that a web process holds anyway."""

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from newsrec.articles.search import index
from newsrec.web.desk import finding
from newsrec.web.desk.rows import State
from newsrec_core.arrays import Floats, Mask, Numbers, numbers
from newsrec_core.article_counters import CLICKS, READS, SERVINGS
from newsrec_core.catalogue import Catalogue, Coding
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import HOUR, NEVER

STATES: tuple[State, ...] = get_args(State)
ORDERS = ("section", "publisher", "state", "published", "hot", "reads", "served", "click_rate")


@dataclass(frozen=True)
class Selection:
    q: str = ""
    section: str = ""
    publisher: str = ""
    editions: frozenset[str] = frozenset()  # casefolded
    kind: str = ""
    state: str = ""
    age: int | None = None  # hours, at most; below zero, at least
    hot: float | None = None  # at least
    click_rate: float | None = None  # per cent, at least
    order: str = ""  # one of ORDERS, with a minus for the highest first


def browse(selection: Selection, snapshot: Snapshot, now: int) -> tuple[Numbers, bool]:
    """Returns the articles that match, and whether the search had more matches than it gives."""
    catalogue = snapshot.catalogue
    found, capped = _searched(selection, catalogue)
    found = found[catalogue.published[found] != NEVER]
    columns = _columns(found, snapshot, now)
    kept = _matching(selection, found, columns, catalogue, now)
    if not selection.order and selection.q:
        return found[kept], capped
    order = selection.order or "-published"
    key = columns[order.lstrip("-")][kept] * (-1 if order.startswith("-") else 1)
    ties = (
        -found[kept],
        -columns["published"][kept],
        -columns["served"][kept] * ("click" in order),
    )
    return found[kept][np.lexsort((*ties, key))], capped


def _searched(selection: Selection, catalogue: Catalogue) -> tuple[Numbers, bool]:
    if not (question := selection.q):
        return np.arange(len(catalogue.published), dtype=np.int32), False
    among = None
    if selection.editions:  # or a large edition's matches would leave no room for a small one's
        every = np.arange(len(catalogue.published), dtype=np.int32)
        among = _of_edition_and_kind(selection, every, catalogue)
    matches = index.find(question, among)
    named = (each["number"] for each in finding.matches(question, selection.editions))
    found = dict.fromkeys([*named, *sorted(matches, key=matches.__getitem__)])
    return catalogue.known(numbers(found)), len(matches) == index.MOST_FOUND


def _columns(found: Numbers, snapshot: Snapshot, now: int) -> dict[str, NDArray[Any]]:
    catalogue, counters = snapshot.catalogue, snapshot.counters.by_article
    published = catalogue.published[found]
    served, clicks = counters.unweighted[found, SERVINGS], counters.unweighted[found, CLICKS]
    states = {
        "withdrawn": catalogue.withdrawn[found],
        "expired": catalogue.expires[found] <= now,
        "scheduled": published > now,
    }
    return {
        "section": _alphabetical(catalogue.category)[catalogue.category.of[found]],
        "publisher": _alphabetical(catalogue.publisher)[catalogue.publisher.of[found]],
        "state": np.select(list(states.values()), [STATES.index(name) for name in states]),
        "published": published,
        "hot": snapshot.hot.values_of(found),
        "reads": counters.unweighted[found, READS],
        "served": served,
        "click_rate": _click_rates(clicks, served),
    }


def _matching(
    selection: Selection,
    found: Numbers,
    columns: dict[str, NDArray[Any]],
    catalogue: Catalogue,
    now: int,
) -> Mask:
    kept = np.ones(len(found), bool)
    if selection.section:
        kept &= catalogue.labelled(found, "category", selection.section.casefold())
    if selection.publisher:
        kept &= catalogue.labelled(found, "publisher", selection.publisher.casefold())
    if selection.editions or selection.kind:
        kept &= _of_edition_and_kind(selection, found, catalogue)
    if selection.state:
        kept &= columns["state"] == STATES.index(selection.state)
    if hours := selection.age:
        age = now - columns["published"]
        kept &= (age >= 0) & (age <= hours * HOUR) if hours > 0 else age > -hours * HOUR
    if selection.hot is not None:
        kept &= columns["hot"] >= selection.hot
    if selection.click_rate is not None:
        kept &= columns["click_rate"] >= selection.click_rate / 100
    return kept


def _of_edition_and_kind(selection: Selection, found: Numbers, catalogue: Catalogue) -> Mask:
    kept = np.ones(len(found), bool)
    if selection.editions:
        kept &= catalogue.having("edition", selection.editions)[found]
    if selection.kind:
        kept &= catalogue.having("kind", frozenset([selection.kind]))[found]
    for place in np.flatnonzero(catalogue.withdrawn[found]):  # which are on no label's list
        article = catalogue.articles[found[place]]
        is_of_kind = selection.kind in ("", article.kind or "news")
        kept[place] = is_of_kind and article.belongs_to(selection.editions)
    return kept


def _click_rates(clicks: Floats, served: Floats) -> Floats:
    """Returns clicks over servings, or -1 for an article that was never served."""
    return np.where(served > 0, np.minimum(clicks, served) / np.maximum(served, 1), -1)


def _alphabetical(coding: Coding) -> NDArray[np.intp]:
    """Returns each code's rank in the alphabetical order of the labels."""
    return np.argsort(np.argsort(np.array(coding.values, object)))
