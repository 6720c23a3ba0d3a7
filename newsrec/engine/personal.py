"""A reader's personal page: their scored candidates, reranked."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from coldstart.groups import favourite_slots
from coldstart.trials import trial_picks
from exposure import tiring
from hotlist.surge import surging
from newsrec.engine.hot import hot_picks
from newsrec.engine.lists import (
    by_date,
    context_for,
    finished,
    first_of,
    newest,
    page_filters,
    slate_of,
)
from newsrec.engine.scoring import SOURCES, scored
from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.ordering import highest_first
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.slate import Pick, Reason, Slate, Trace
from newsrec_core.snapshot import Snapshot
from newsrec_core.source import Source
from ranking import steering
from ranking.choices import turned_down, turned_up
from ranking.filters import Filter
from ranking.marks import UPDATED
from ranking.rerank import (
    endorsed_picks,
    evergreen_picks,
    habitual_picks,
    spread,
    with_reserved,
)
from recall.friends import FRIENDS
from recall.group import GROUP
from recall.interests import CATEGORIES, PUBLISHERS
from recall.newest import NEWEST
from recall.similar_text import SIMILAR_TEXT
from recall.trending import TRENDING

LISTED = Reason("listed", "Chosen by our editors")
SURGE_PLACE = 3  # the lowest that a surging or an updated article stands
MOST_UPDATED = 2  # on a page, that have a reserved slot
EVERGREEN_EVERY = 8  # slots, of which one may go to an evergreen article
# The fewest articles that reranking chooses among, when so many match. A small list needs fewer.
SHORTLIST, SHORTLIST_PER_SLOT = 60, 6
_FRIENDS_ROW = SOURCES.index(FRIENDS)


def recommend(query: Query, snapshot: Snapshot, policy: Policy) -> tuple[Slate, Trace]:
    """Returns the reader's next personal page, and a trace of how it was made."""
    context = context_for(query, snapshot, policy)
    allowed = page_filters(context)
    trace = scored(context, allowed)
    if query.candidates is not None:
        return Slate(_picks(context, _by_score(trace), {}, trace)), trace
    picks = finished(context, allowed, picks_from(context, allowed, trace), personal_picks)
    return slate_of(context, picks), trace


def personal_picks(context: Context, allowed: Sequence[Filter]) -> tuple[Pick, ...]:
    return picks_from(context, allowed, scored(context, allowed))


def picks_from(context: Context, allowed: Sequence[Filter], trace: Trace) -> tuple[Pick, ...]:
    """Returns a personal list from scored candidates, all of which have passed the filters."""
    if not context.policy.personalise:
        return hot_picks(context, allowed)
    best = chain([_by_score(trace)], newest(context, steering.unburied(context, allowed)))
    limit = context.query.limit
    shortlist = first_of(context, best, max(limit, min(SHORTLIST, SHORTLIST_PER_SLOT * limit)))
    picks: tuple[Pick, ...] = ()
    if len(shortlist):
        page, reserved = _rerank(context, shortlist, trace)
        picks = _picks(context, page, reserved, trace)
        trace.reserved.update(reserved)
    if context.rules:
        scores = dict(zip(trace.candidates.articles.tolist(), trace.scores.tolist(), strict=True))
        picks = steering.steered(context, picks, allowed, by_date(context), scores)
    return picks


def _by_score(trace: Trace) -> Numbers:
    return highest_first(trace.scores, trace.candidates.articles)


def _rerank(context: Context, shortlist: Numbers, trace: Trace) -> tuple[Numbers, dict[int, Pick]]:
    """Returns the page, and the picks that have a reserved slot on it whatever they scored."""
    limit, candidates = context.query.limit, trace.candidates.articles
    shortlist, unwanted = turned_down(context, shortlist)
    shortlist = spread(context, shortlist)
    reserved: dict[int, Pick] = {}

    def reserve_picks(picks: list[Pick]) -> None:
        nonlocal shortlist
        new = [pick for pick in picks if pick.article not in reserved][: limit - len(reserved)]
        reserved.update((pick.article, pick) for pick in new)
        shortlist = with_reserved(shortlist, [pick.article for pick in new], limit)

    def reserve(articles: list[int], source: Source) -> None:
        if articles:
            reserve_picks([Pick(article, source.reason) for article in articles])

    def open_to_reserve(articles: list[int]) -> list[int]:
        present = set(tiring.not_passed_over(context, shortlist).tolist() if articles else ())
        return [article for article in articles if article in present]

    if updated := open_to_reserve(context.updated.tolist())[:MOST_UPDATED]:
        reserve_picks([Pick(article, UPDATED) for article in updated])
    reserve(surge := open_to_reserve(surging(context, candidates)), TRENDING)
    reserve(turned_up(context, shortlist, "category"), CATEGORIES)
    reserve(turned_up(context, shortlist, "publisher"), PUBLISHERS)
    reserve(endorsed_picks(context, shortlist), CATEGORIES)
    reserve(habitual_picks(context, shortlist), CATEGORIES)
    evergreens = evergreen_picks(context, candidates, trace.features)
    reserve(open_to_reserve(evergreens)[: limit // EVERGREEN_EVERY], SIMILAR_TEXT)
    if favourites := open_to_reserve(context.group_favourites.tolist()):
        reserve(favourites[: favourite_slots(context)], GROUP)
    untried = tiring.not_passed_over(context, shortlist[limit:])
    reserve_picks(trial_picks(context, shortlist[:limit], untried))
    page = with_reserved(spread(context, shortlist, reserved)[:limit], updated + surge, SURGE_PLACE)
    return np.concatenate((page, unwanted))[:limit], reserved


def _picks(
    context: Context, page: Numbers, reserved: dict[int, Pick], trace: Trace
) -> tuple[Pick, ...]:
    """Returns the page's picks. A filler has the lowest score, and newness as its reason."""
    picks, liked = [], trace.candidates.ranks[_FRIENDS_ROW]
    origins = trace.candidates.origins(page, trace.scores)
    unrecalled = NEWEST.reason if context.query.among is None else LISTED
    for article, (column, source, score) in zip(page.tolist(), origins, strict=True):
        reason, chance = unrecalled if source < 0 else SOURCES[source].reason, 1.0
        if article in reserved:
            _, reason, _, chance = reserved[article]
        if column >= 0 and chance == 1 and liked.item(column):  # a trial stays a trial
            reason = FRIENDS.reason
        picks.append(Pick(article, reason, score, chance))
    return tuple(picks)
