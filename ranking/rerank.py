"""Rerankers: each takes articles in order, and returns them in a better one."""

from collections.abc import Collection, Sequence

import numpy as np
from numba import njit

from newsrec_core.arrays import Numbers, numbers
from newsrec_core.catalogue import Catalogue
from newsrec_core.cells import cells_for, is_new
from newsrec_core.context import Context
from newsrec_core.interest import RECENT

ENDORSED_SHARE = 0.3  # of a page, at most, that likes add to a category
# Of a page, at most, that they bring it to: what still lets runs be broken up. A category that
# leads the lineup may have that much for a stranger too, so it goes a little further.
ENDORSED_CEILING, LEADING_CEILING = 0.7, 0.8
HABIT = 0.7  # of recent interest: three reads in one category and none elsewhere make one
HABIT_SHARE = 0.5  # of a page, at most, that a habit is sure of
STORY_GAP = 4  # other articles between two pieces of one story


def one_of_each(lineup: Numbers, catalogue: Catalogue) -> Numbers:
    """Only the first of each set of copies."""
    return _first_of_each(lineup, catalogue.copy_set)


def seated(lineup: Numbers, guests: Sequence[int], limit: int) -> Numbers:
    """Moves the guests up onto the page, evenly spaced. One that stands higher stays there."""
    return _seated(lineup, numbers(guests), limit) if guests else lineup


def endorsed_guests(context: Context, lineup: Numbers) -> list[int]:
    """What the page has of the categories that the reader just liked, and then some more."""
    if not context.endorsed:
        return []
    limit, category = context.query.limit, context.catalogue.category.of
    page, others = lineup[:limit], lineup[limit:]
    more = max(1, round(limit * ENDORSED_SHARE))
    guests: list[int] = []
    for code, likes in context.endorsed.items():
        present, waiting = page[category[page] == code], others[category[others] == code]
        leads = 2 * (len(present) + len(waiting)) > len(lineup)
        room = round(limit * (LEADING_CEILING if leads else ENDORSED_CEILING)) - len(present)
        added = waiting[: max(0, min(more, round(likes), room))]
        guests += [*present.tolist(), *added.tolist()]
        if not (more := more - len(added)):
            break
    return guests


def habitual_guests(context: Context, lineup: Numbers) -> list[int]:
    """The best of the category that the reader keeps to, even if nobody else reads it."""
    taste = context.categories
    if not len(taste.favourites):
        return []
    code = taste.favourites[0]
    if (share := taste.shares[RECENT, code]) < HABIT:
        return []
    theirs = lineup[context.catalogue.category.of[lineup] == code]
    guests: list[int] = theirs[: int(context.query.limit * share * HABIT_SHARE)].tolist()
    return guests


def spread(context: Context, lineup: Numbers, held: Collection[int] = ()) -> Numbers:
    """Parts a story's pieces, and breaks up runs of one category or publisher on the page.

    It does so where anything else is to be had. Every `held` article ends up on the page.
    """
    catalogue, limit, run = context.catalogue, context.query.limit, context.policy.longest_run
    facets = (catalogue.category.of, catalogue.publisher.of)
    return _spread(lineup, catalogue.story, facets, numbers(held), limit, run)


@njit(cache=True)
def _seated(lineup: Numbers, guests: Numbers, limit: int) -> Numbers:
    order = lineup.copy()
    for count, guest in enumerate(guests, 1):
        seat = max(0, count * limit // len(guests) - 1)
        for place in range(len(order) - 1, seat, -1):
            if order[place] == guest:
                order[place], order[place - 1] = order[place - 1], guest
    return order


@njit(cache=True)
def _first_of_each(lineup: Numbers, kinds: Numbers) -> Numbers:
    kept, count, taken = np.empty_like(lineup), 0, cells_for(len(lineup))
    for article in lineup:
        if is_new(taken, kinds[article]):
            kept[count], count = article, count + 1
    return kept[:count]


@njit(cache=True)
def _spread(
    lineup: Numbers,
    story: Numbers,
    facets: tuple[Numbers, ...],
    held: Numbers,
    limit: int,
    run: int,
) -> Numbers:
    order, owed = lineup.copy(), len(held)
    for slot in range(min(limit, len(order))):
        chosen, least = slot, 2 << len(facets)
        for place in range(slot, len(order)):
            if owed >= limit - slot and order[place] not in held:
                continue
            clashes = _clashes(order, slot, order[place], facets, run)
            clashes += _retells(order, slot, order[place], story) << len(facets)
            if clashes < least:
                chosen, least = place, clashes
            if not least:
                break
        owed -= order[chosen] in held
        for place in range(chosen, slot, -1):
            order[place], order[place - 1] = order[place - 1], order[place]
    return order


@njit(cache=True)
def _retells(order: Numbers, slot: int, article: int, story: Numbers) -> int:
    """1 if another piece of the article's story stands too close above this slot."""
    for place in range(max(0, slot - STORY_GAP), slot):
        if story[order[place]] == story[article] != 0:
            return 1
    return 0


@njit(cache=True)
def _clashes(order: Numbers, slot: int, article: int, facets: tuple[Numbers, ...], run: int) -> int:
    """A bit for each facet whose run this article would make too long; the first counts most."""
    clashes = 0
    for codes in facets:
        alike = 0
        while alike < min(run, slot) and codes[order[slot - 1 - alike]] == codes[article]:
            alike += 1
        clashes = 2 * clashes + (run > 0 and alike == run and codes[article] != 0)
    return clashes
