"""The engine: recall, filter, rank, rerank. This is the only place that wires the stages.

Its functions are pure. The web view, the night's lists and replay all call them, so a figure
that was measured offline describes what readers get.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from coldstart.groups import favourite_slots, favourites_for, groups_of
from coldstart.trials import trial_picks
from exposure.served import longest_ago_first, remembered
from hotlist.surge import surging
from newsrec_core.arrays import NO_NUMBERS, Floats, Numbers, numbers
from newsrec_core.context import Context
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.rule import ListName, Rule
from newsrec_core.slate import Candidates, Pick, Reason, Slate, Trace
from newsrec_core.snapshot import Snapshot
from newsrec_core.source import Source
from newsrec_core.time import HOUR
from ranking import filters, steering
from ranking.choices import turned_down, turned_up
from ranking.features import NAMES, fill_features
from ranking.filters import Filter
from ranking.pool import pool
from ranking.rerank import (
    endorsed_picks,
    evergreen_picks,
    habitual_picks,
    shortlist_of,
    spread,
    with_reserved,
)
from ranking.weighted import weighted_scores
from recall.followed import FOLLOWED
from recall.friends import FRIENDS
from recall.group import GROUP
from recall.hot import HOT
from recall.interests import CATEGORIES, PUBLISHERS
from recall.newest import NEWEST
from recall.read_next import READ_NEXT
from recall.read_together import READ_TOGETHER
from recall.similar_text import SIMILAR_TEXT
from recall.suggested import ALS, SQL_RULE
from recall.trending import TRENDING

# An article's reason is the source that ranked it highest; of two alike, the earlier here.
# That friends liked it says more than any other, so that comes before them all.
SOURCES = (
    FRIENDS,
    FOLLOWED,
    READ_NEXT,
    CATEGORIES,
    READ_TOGETHER,
    SIMILAR_TEXT,
    PUBLISHERS,
    ALS,
    SQL_RULE,
    TRENDING,
    HOT,
    GROUP,
    NEWEST,
)
FILTERS = (
    filters.unavailable,
    filters.ruled_out,
    filters.held_back,
    filters.known_to_reader,
    filters.turned_off,
    filters.unrequested,
)
FEATURES = (*NAMES, "weighted", *(f"rank_{source.reason.source}" for source in SOURCES))

STORED = Reason("stored", "Picked for you overnight")
AGAIN = Reason("again", "You haven't opened this yet")
SURGE_PLACE = 3  # the lowest that a surging article stands
EVERGREEN_EVERY = 8  # slots, of which one may go to an evergreen article
SHORTLIST = 60  # the fewest articles that reranking chooses among, when so many match
_FRIENDS_ROW = SOURCES.index(FRIENDS)
_QUOTAS = np.array([source.quota for source in SOURCES])


def recommend(query: Query, snapshot: Snapshot, policy: Policy) -> tuple[Slate, Trace]:
    """Returns the reader's next personal page, and a trace of how it was made."""
    context = context_for(query, snapshot, policy)
    allowed = page_filters(context)
    trace = _scored(context, allowed)
    candidates, scores = trace.candidates, trace.scores
    ranked = candidates.articles.take(np.lexsort((candidates.articles, -scores)))
    if query.candidates is not None:
        return Slate(_picks(ranked, {}, candidates, scores)), trace

    best = chain([ranked], _newest(context, steering.unburied(context, allowed)))
    shortlist = shortlist_of(context, best, max(query.limit, SHORTLIST))
    picks: tuple[Pick, ...] = ()
    if len(shortlist):
        page, reserved = _rerank(context, shortlist, trace)
        picks = _picks(page, reserved, candidates, scores)
        trace.reserved.update(reserved)
    if context.rules:
        scored = dict(zip(candidates.articles.tolist(), scores.tolist(), strict=True))
        picks = steering.steered(context, picks, allowed, _everything(context), scored)
    return Slate(picks) if picks else _start_over(context), trace


def score(query: Query, snapshot: Snapshot, policy: Policy) -> Trace:
    """Runs `recommend` as far as the candidates' scores, which is all that training needs."""
    context = context_for(query, snapshot, policy)
    return _scored(context, page_filters(context))


def hot_page(
    query: Query, snapshot: Snapshot, policy: Policy, stored: Sequence[int] | None = None
) -> Slate:
    """Returns the reader's next page of the hot list.

    When ranking fails this stands in for their personal page, and their `stored` list leads it.
    """
    context = context_for(query, snapshot, policy, "hot" if stored is None else "recommended")
    allowed, leading = page_filters(context), numbers(stored or ())
    wanted = steering.unburied(context, allowed)
    best = chain(
        filters.matching(context, steering.reweighed(context, leading), wanted),
        filters.matching(context, steering.hottest(context, wanted), wanted),
        _newest(context, wanted),
    )
    page = shortlist_of(context, best, query.limit)[: query.limit]
    values = snapshot.hot.values_of(page).tolist()
    picks = tuple(
        Pick(
            article,
            STORED if article in (stored or ()) else (HOT if value else NEWEST).reason,
            value,
        )
        for article, value in zip(page.tolist(), values, strict=True)
    )
    if context.rules:
        picks = steering.steered(context, picks, allowed, _everything(context))
        values = snapshot.hot.values_of(numbers(pick.article for pick in picks)).tolist()
        picks = tuple(pick._replace(score=v) for pick, v in zip(picks, values, strict=True))
    return Slate(picks) if picks else _start_over(context)


def hot_list(query: Query, snapshot: Snapshot, policy: Policy) -> Slate:
    """Returns the public hot list, by hot value. Young articles that have none yet come last."""
    window = round(policy.hot_window_hours * HOUR)
    max_age = window if query.max_age is None else min(window, query.max_age)
    return hot_page(replace(query, max_age=max_age), snapshot, policy)


def context_for(
    query: Query, snapshot: Snapshot, policy: Policy, list_name: ListName = "recommended"
) -> Context:
    group = favourites_for(query.reader.profile, snapshot.groups, policy)
    rules = in_force(query, policy, list_name) if policy.rules else ()
    return Context.of(query, snapshot, policy, group, rules)


def page_filters(context: Context) -> tuple[Filter, ...]:
    return (*FILTERS, filters.served(_served(context)))


def in_force(query: Query, policy: Policy, list_name: ListName) -> tuple[Rule, ...]:
    profile = query.reader.profile
    page = groups_of(profile, policy), query.region or profile.region, list_name, query.surface
    timely = (rule for rule in policy.rules if rule.starts_at <= query.time < rule.ends_at)
    return tuple(rule for rule in timely if rule.scope.includes(*page))


def _served(context: Context) -> Numbers:
    return remembered(context.query.reader.served, context.query.time, context.policy)


def _scored(context: Context, allowed: Sequence[Filter]) -> Trace:
    query, disabled = context.query, context.policy.disabled_sources
    lists = [NO_NUMBERS if s.reason.source in disabled else s.recall(context) for s in SOURCES]
    recalled = context.catalogue.known(np.concatenate(lists))
    wanted = steering.unburied(context, allowed)
    kept, removals = filters.sift(context, recalled, wanted)
    quotas = _QUOTAS * (1 + query.limit // 25)
    candidates = pool(recalled, kept, [len(articles) for articles in lists], quotas)
    if query.candidates is not None:
        candidates = candidates.only(query.candidates)
    elif context.rules:
        candidates = steering.with_promoted(context, candidates, wanted)
    features = np.zeros((len(FEATURES), len(candidates.articles)), np.float32)
    fill_features(context, candidates.articles, features)
    features[len(NAMES)] = scores = weighted_scores(context, features)
    features[len(NAMES) + 1 :] = candidates.ranks
    if model := context.snapshot.model:
        scores = scores + model.predict(features)
    if context.rules:
        scores = steering.rescored(context, candidates.articles, scores)
    return Trace(lists, removals, candidates, features, scores)


def _everything(context: Context) -> Numbers:
    return context.catalogue.everything.as_of(context.query.time, context.query.max_age)


def _newest(context: Context, allowed: Sequence[Filter]) -> Iterator[Numbers]:
    """Yields the newest articles that pass, which fill a page when its candidates run out."""
    return filters.matching(context, _everything(context), allowed)


def _start_over(context: Context) -> Slate:
    again = filters.matching(context, longest_ago_first(_served(context)), FILTERS)
    page = shortlist_of(context, again, context.query.limit)[: context.query.limit]
    return Slate(tuple(Pick(article, AGAIN) for article in page.tolist()), restarted=len(page) > 0)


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

    reserve(surge := _on(shortlist, surging(context, candidates)), TRENDING)
    reserve(turned_up(context, shortlist, "category"), CATEGORIES)
    reserve(turned_up(context, shortlist, "publisher"), PUBLISHERS)
    reserve(endorsed_picks(context, shortlist), CATEGORIES)
    reserve(habitual_picks(context, shortlist), CATEGORIES)
    evergreens = evergreen_picks(context, candidates, trace.features)
    reserve(_on(shortlist, evergreens)[: limit // EVERGREEN_EVERY], SIMILAR_TEXT)
    if favourites := _on(shortlist, context.group_favourites.tolist()):
        reserve(favourites[: favourite_slots(context)], GROUP)
    reserve_picks(trial_picks(context, shortlist[:limit], shortlist[limit:]))
    page = with_reserved(spread(context, shortlist, reserved)[:limit], surge, SURGE_PLACE)
    return np.concatenate((page, unwanted))[:limit], reserved


def _on(shortlist: Numbers, articles: list[int]) -> list[int]:
    present = set(shortlist.tolist() if articles else ())
    return [article for article in articles if article in present]


def _picks(
    page: Numbers, reserved: dict[int, Pick], candidates: Candidates, scores: Floats
) -> tuple[Pick, ...]:
    """Returns the page's picks. A filler has the lowest score, and newness as its reason."""
    picks, liked = [], candidates.ranks[_FRIENDS_ROW]
    origins = candidates.origins(page, scores)
    for article, (column, source, score) in zip(page.tolist(), origins, strict=True):
        reason, chance = (NEWEST if source < 0 else SOURCES[source]).reason, 1.0
        if article in reserved:
            _, reason, _, chance = reserved[article]
        if column >= 0 and chance == 1 and liked.item(column):  # a trial stays a trial
            reason = FRIENDS.reason
        picks.append(Pick(article, reason, score, chance))
    return tuple(picks)
