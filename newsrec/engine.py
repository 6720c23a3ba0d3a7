"""The engine: recall, filter, rank, rerank. This is the only place that wires the stages.

Its functions are pure. The web view, the night's lists and replay all call them, so a figure
that was measured offline describes what readers get.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat

import numpy as np

from coldstart.groups import favourite_seats, favourites_for
from coldstart.trials import trial_picks
from exposure.served import longest_ago_first, remembered
from hotlist.surge import surging
from newsrec_core.arrays import Floats, Numbers, numbers
from newsrec_core.context import Context
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.slate import Candidates, Pick, Reason, Slate, Trace
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import HOUR
from ranking import filters
from ranking.filters import Filter
from ranking.pool import pool
from ranking.rerank import endorsed_guests, one_of_each, seated, spread
from ranking.weighted import weighted_scores
from recall.group import GROUP
from recall.hot import HOT
from recall.interests import CATEGORIES, PUBLISHERS
from recall.newest import NEWEST
from recall.read_next import READ_NEXT
from recall.read_together import READ_TOGETHER
from recall.trending import TRENDING

# An article's reason is the source that ranked it highest; of two alike, the earlier here.
SOURCES = (READ_NEXT, CATEGORIES, READ_TOGETHER, PUBLISHERS, TRENDING, HOT, GROUP, NEWEST)
FILTERS = (filters.unavailable, filters.known_to_reader, filters.unrequested)

STORED = Reason("stored", "Picked for you overnight")
AGAIN = Reason("again", "You haven't opened this yet")
GIVEN = Reason("given", "One of the candidates that you gave")
SURGE_PLACE = 3  # the lowest that a surging article stands
LINEUP = 60  # the fewest articles that reranking chooses among, when so many match


def recommend(query: Query, snapshot: Snapshot, policy: Policy) -> tuple[Slate, Trace]:
    """The reader's next personal page."""
    context = _context(query, snapshot, policy)
    trace = _recall(context)
    candidates = trace.candidates
    scores = weighted_scores(context, candidates.articles)
    trace.scores = scores
    ranked = candidates.articles[np.lexsort((candidates.articles, -scores))].tolist()
    if query.candidates is not None:
        return Slate(tuple(Pick(article, GIVEN) for article in ranked)), trace

    lineup = _lineup(context, ranked, max(query.limit, LINEUP, len(ranked)))
    if not lineup:
        return _start_over(context), trace
    page, seats = _rerank(context, lineup, candidates.articles)
    return Slate(_picks(page, seats, candidates, scores)), trace


def hot_page(query: Query, snapshot: Snapshot, policy: Policy, stored: Sequence[int] = ()) -> Slate:
    """The reader's next page of the hot list. When ranking fails, their stored list leads it."""
    context = _context(query, snapshot, policy)
    allowed = _page_filters(context)
    ordered = chain(
        filters.matching(context, numbers(stored), allowed),
        filters.matching(context, snapshot.hot.articles, allowed),
    )
    page = _lineup(context, ordered, query.limit)
    if not page:
        return _start_over(context)
    hot = snapshot.hot.values_of(numbers(page)) > 0
    return Slate(
        tuple(
            Pick(article, STORED if article in stored else HOT.reason if is_hot else NEWEST.reason)
            for article, is_hot in zip(page, hot, strict=True)
        )
    )


def hot_list(query: Query, snapshot: Snapshot, policy: Policy) -> Slate:
    """The public hot list, scored by hot value. Articles that have none yet follow, newest first."""
    window = round(policy.hot_window_hours * HOUR)
    young = replace(query, max_age=window if query.max_age is None else min(window, query.max_age))
    articles = hot_page(young, snapshot, policy).articles
    values = snapshot.hot.values_of(numbers(articles)).tolist()
    return Slate(tuple(map(Pick, articles, repeat(HOT.reason), values)))


def _context(query: Query, snapshot: Snapshot, policy: Policy) -> Context:
    group = favourites_for(query.reader.profile, snapshot.groups, policy)
    return Context.of(query, snapshot, policy, group)


def _served(context: Context) -> Numbers:
    return remembered(context.query.reader.served, context.query.time, context.policy)


def _page_filters(context: Context) -> tuple[Filter, ...]:
    return (*FILTERS, filters.served(_served(context)))


def _recall(context: Context) -> Trace:
    query, disabled = context.query, context.policy.disabled_sources
    lists = [numbers() if s.reason.source in disabled else s.recall(context) for s in SOURCES]
    recalled = context.catalogue.known(np.concatenate(lists))
    kept, removals = filters.sift(context, recalled, _page_filters(context))
    quotas = [source.quota * (1 + query.limit // 25) for source in SOURCES]
    candidates = pool(recalled, kept, [len(articles) for articles in lists], quotas)
    if query.candidates is not None:
        candidates = candidates.only(query.candidates)
    return Trace(recalled, removals, candidates)


def _lineup(context: Context, best: Iterable[int], length: int) -> list[int]:
    """The best articles and, when they run out, any that match, newest first."""
    newest = context.catalogue.everything.as_of(context.query.time, context.query.max_age)
    articles = chain(best, filters.matching(context, newest, _page_filters(context)))
    return list(islice(one_of_each(articles, context.catalogue), length))


def _start_over(context: Context) -> Slate:
    again = filters.matching(context, longest_ago_first(_served(context)), FILTERS)
    page = islice(one_of_each(again, context.catalogue), context.query.limit)
    picks = tuple(Pick(article, AGAIN) for article in page)
    return Slate(picks, restarted=bool(picks))


def _rerank(
    context: Context, lineup: list[int], candidates: Numbers
) -> tuple[list[int], dict[int, Pick]]:
    """The page, and the picks that have a seat on it whatever they scored."""
    limit, present = context.query.limit, set(lineup)
    lineup = spread(context, lineup)
    seats: dict[int, Pick] = {}

    def seat(picks: Iterable[Pick]) -> None:
        nonlocal lineup
        guests = [pick for pick in picks if pick.article in present and pick.article not in seats]
        guests = guests[: limit - len(seats)]
        seats.update((pick.article, pick) for pick in guests)
        lineup = seated(lineup, [pick.article for pick in guests], limit)

    surge = [article for article in surging(context, candidates).tolist() if article in present]
    seat(Pick(article, TRENDING.reason) for article in surge)
    seat(Pick(article, CATEGORIES.reason) for article in endorsed_guests(context, lineup))
    group = (Pick(a, GROUP.reason) for a in context.group_favourites.tolist() if a in present)
    seat(islice(group, favourite_seats(context)))
    seat(trial_picks(context, numbers(lineup[:limit]), numbers(lineup[limit:])))
    return seated(spread(context, lineup, seats)[:limit], surge, SURGE_PLACE), seats


def _picks(
    page: list[int], seats: dict[int, Pick], candidates: Candidates, scores: Floats
) -> tuple[Pick, ...]:
    column_of = {article: column for column, article in enumerate(candidates.articles.tolist())}
    best_source = candidates.best_source().tolist()
    picks = []
    for article in page:
        if (column := column_of.get(article)) is None:
            picks.append(seats.get(article) or Pick(article, NEWEST.reason, scores.min(initial=0)))
        else:
            pick = seats.get(article) or Pick(article, SOURCES[best_source[column]].reason)
            picks.append(pick._replace(score=scores.item(column)))
    return tuple(picks)
