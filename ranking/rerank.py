"""Rerankers: each takes articles in order, and returns them in a better one."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from newsrec_core.arrays import NO_NUMBERS, Floats, Integers, Numbers, numbers
from newsrec_core.catalogue import Catalogue
from newsrec_core.context import Context
from newsrec_core.int_set import int_set_for, is_new
from newsrec_core.interest import RECENT
from newsrec_core.kernel import kernel
from ranking.features import ROW

ENDORSED_SHARE = 0.3  # of a page, at most, that likes add to a category
# The most of a page that likes bring a category to, so that runs can still be broken up. One that
# leads the shortlist may have that much without any likes, so it goes a little further.
ENDORSED_CEILING, LEADING_CEILING = 0.7, 0.8
HABIT = 0.7  # of recent interest: three reads in one category and none elsewhere make one
HABIT_SHARE = 0.5  # of a page, at most, that is reserved for a habit
# For an evergreen article to have a slot: its closeness to the reader's taste, and the evidence
# for that taste, which is about one read in the last week.
CLOSE_ENOUGH, KNOWN_ENOUGH = 0.35, 0.17
STORY_GAP = 4  # other articles between two pieces of one story
# A reader keeps to a story if so many of their latest reads are of it.
STORY_READS, STORY_READS_AMONG = 3, 10


def one_of_each(shortlist: Numbers, catalogue: Catalogue) -> Numbers:
    """Keeps only the first article of each set of copies."""
    return _first_of_each(shortlist, catalogue.copy_set)


def shortlist_of(context: Context, parts: Iterable[Numbers], enough: int) -> Numbers:
    """Joins the parts without copies, taking as many parts as are needed to have enough."""
    shortlist = NO_NUMBERS
    for part in parts:
        shortlist = one_of_each(np.concatenate((shortlist, part)), context.catalogue)
        if len(shortlist) >= enough:
            break
    return shortlist


def with_reserved(shortlist: Numbers, reserved: Sequence[int], limit: int) -> Numbers:
    """Moves the reserved picks up onto the page, evenly spaced. One that stands higher stays."""
    return _with_reserved(shortlist, numbers(reserved), limit) if reserved else shortlist


def endorsed_picks(context: Context, shortlist: Numbers) -> list[int]:
    """Returns the page's articles in the categories that the reader just liked, and some more."""
    if not (endorsed := context.tastes.endorsed):
        return []
    limit, category = context.query.limit, context.catalogue.category.of
    page, others = shortlist[:limit], shortlist[limit:]
    more = max(1, round(limit * ENDORSED_SHARE))
    reserved: list[int] = []
    for code, likes in endorsed.items():
        present, waiting = page[category[page] == code], others[category[others] == code]
        leads = 2 * (len(present) + len(waiting)) > len(shortlist)
        room = round(limit * (LEADING_CEILING if leads else ENDORSED_CEILING)) - len(present)
        added = waiting[: max(0, min(more, round(likes), room))]
        reserved += [*present.tolist(), *added.tolist()]
        if not (more := more - len(added)):
            break
    return reserved


def habitual_picks(context: Context, shortlist: Numbers) -> list[int]:
    """Returns the best of the category that the reader keeps to, even if nobody else reads it."""
    taste = context.tastes.categories
    if not len(taste.favourites):
        return []
    code = taste.favourites.item(0)
    if (share := taste.shares.item(RECENT, code)) < HABIT:
        return []
    theirs = shortlist[context.catalogue.category.of[shortlist] == code]
    reserved: list[int] = theirs[: int(context.query.limit * share * HABIT_SHARE)].tolist()
    return reserved


def evergreen_picks(context: Context, candidates: Numbers, features: Floats) -> list[int]:
    """Returns the evergreen candidates that are close to the reader's taste, the closest first.

    Nobody is reading them just now, so on a busy site no score would bring one up.
    """
    if not context.catalogue.has_evergreen:
        return []
    evergreen = context.catalogue.evergreen[candidates]
    closeness, evidence = features[ROW["text_like_history"]], features[ROW["text_evidence"]]
    close = np.flatnonzero(evergreen & (closeness >= CLOSE_ENOUGH) & (evidence >= KNOWN_ENOUGH))
    return list(candidates[close[np.argsort(-closeness[close], kind="stable")]].tolist())


def spread(context: Context, shortlist: Numbers, held: Collection[int] = ()) -> Numbers:
    """Separates a story's pieces, and breaks up runs of one category or publisher on the page.

    It does so where anything else is to be had, but not to a story that the reader keeps to.
    Every `held` article ends up on the page.
    """
    catalogue, limit, run = context.catalogue, context.query.limit, context.policy.longest_run
    facets = (catalogue.category.of, catalogue.publisher.of)
    stories = catalogue.story, context.reads[:STORY_READS_AMONG]
    return _spread(shortlist, stories, facets, numbers(held), limit, run)


@kernel()
def _with_reserved(shortlist: Numbers, reserved: Numbers, limit: int) -> Numbers:
    order = shortlist.copy()
    for count, article in enumerate(reserved, 1):
        slot = max(0, count * limit // len(reserved) - 1)
        for place in range(len(order) - 1, slot, -1):
            if order[place] == article:
                order[place], order[place - 1] = order[place - 1], article
    return order


@kernel()
def _first_of_each(shortlist: Numbers, kinds: Numbers) -> Numbers:
    kept, count, taken = np.empty_like(shortlist), 0, int_set_for(len(shortlist))
    for article in shortlist:
        if is_new(taken, kinds[article]):
            kept[count], count = article, count + 1
    return kept[:count]


@kernel()
def _spread(
    shortlist: Numbers,
    stories: tuple[Integers, Numbers],
    facets: tuple[Numbers, ...],
    held: Numbers,
    limit: int,
    run: int,
) -> Numbers:
    order, owed = shortlist.copy(), len(held)
    for slot in range(min(limit, len(order))):
        chosen, least = slot, 2 << len(facets)
        for place in range(slot, len(order)):
            if owed >= limit - slot and order[place] not in held:
                continue
            clashes = _clashes(order, slot, order[place], facets, run)
            clashes += _retells(order, slot, order[place], *stories) << len(facets)
            if clashes < least:
                chosen, least = place, clashes
            if not least:
                break
        owed -= order[chosen] in held
        for place in range(chosen, slot, -1):
            order[place], order[place - 1] = order[place - 1], order[place]
    return order


@kernel()
def _retells(order: Numbers, slot: int, article: int, story: Integers, reads: Numbers) -> int:
    """Returns 1 if another piece of the article's story stands too close above this slot."""
    for place in range(max(0, slot - STORY_GAP), slot):
        if story[order[place]] == story[article] != 0:
            read = 0
            for other in reads:
                read += story[other] == story[article]
            return int(read < STORY_READS)
    return 0


@kernel()
def _clashes(order: Numbers, slot: int, article: int, facets: tuple[Numbers, ...], run: int) -> int:
    """Returns a bit for each facet whose run the article would make too long; the first is top."""
    clashes = 0
    for codes in facets:
        alike = 0
        while alike < min(run, slot) and codes[order[slot - 1 - alike]] == codes[article]:
            alike += 1
        clashes = 2 * clashes + (run > 0 and alike == run and codes[article] != 0)
    return clashes
