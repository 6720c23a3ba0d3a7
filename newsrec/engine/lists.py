"""The steps that every list shares: its context, its filters, and filling it when it is short."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from coldstart.groups import favourites_for, groups_of
from exposure import tiring
from exposure.served import longest_ago_first, used_up
from newsrec_core.arrays import Numbers, numbers
from newsrec_core.context import Context
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.rule import ListName, Rule
from newsrec_core.slate import Pick, Reason, Slate
from newsrec_core.snapshot import Snapshot
from ranking import filters
from ranking.filters import Filter
from ranking.marks import marked
from ranking.rerank import shortlist_of

# Fills a list with picks that pass these filters.
Fill: TypeAlias = Callable[[Context, Sequence[Filter]], tuple[Pick, ...]]

FILTERS = (
    filters.unavailable,
    filters.ruled_out,
    filters.held_back,
    filters.sponsored,
    filters.known_to_reader,
    filters.turned_off,
    filters.unrequested,
)
AGAIN = Reason("again", "You haven't opened this yet")


def context_for(
    query: Query, snapshot: Snapshot, policy: Policy, list_name: ListName = "recommended"
) -> Context:
    group = favourites_for(query.reader.profile, snapshot.groups, policy)
    rules = in_force(query, policy, list_name) if policy.rules else ()
    return Context.of(query, snapshot, policy, group, rules)


def page_filters(context: Context) -> tuple[Filter, ...]:
    return (*FILTERS, filters.foreign, filters.any_of(used_up(context), "served"))


def in_force(query: Query, policy: Policy, list_name: ListName) -> tuple[Rule, ...]:
    profile = query.reader.profile
    readers = groups_of(profile, policy), query.region or profile.region
    page = *readers, list_name, query.surface, query.module
    timely = (rule for rule in policy.rules if rule.is_live_at(query.time))
    acting = (r for r in timely if r.scope.includes(*page) and r.reaches(query.editions))
    return tuple(
        rule.on_pages_of(query.editions) for rule in acting if query.reader.fits(rule.scope)
    )


def by_date(context: Context) -> Numbers:
    """Returns all the articles that a list may draw on, the newest first."""
    catalogue, query = context.catalogue, context.query
    if (among := context.eligibility.among) is not None:
        return among[np.argsort(-catalogue.last_news(among, query.time), kind="stable")]
    return catalogue.newest(query.time, query.max_age)


def newest(context: Context, allowed: Sequence[Filter]) -> Iterator[Numbers]:
    """Yields the newest articles that pass, which fill a page when its candidates run out."""
    return passing(context, by_date(context), allowed)


def passing(context: Context, articles: Numbers, allowed: Sequence[Filter]) -> Iterator[Numbers]:
    """Yields the articles that pass a list's filters, in order and in parts."""
    for part in context.eligibility.in_parts(articles):
        yield from filters.matching(context, part, allowed)


def first_of(context: Context, parts: Iterable[Numbers], count: int) -> Numbers:
    """Returns at least `count` articles if the parts have them, without copies, after tiring."""
    return tiring.sunk(context, shortlist_of(context, parts, tiring.needed(context, count)))


def finished(
    context: Context, allowed: Sequence[Filter], picks: tuple[Pick, ...], fill: Fill
) -> tuple[Pick, ...]:
    """Returns a list as it is shown: marked, and made up with other languages if it is short.

    Those are a list of their own, so that no reranker can reach for them.
    """
    if context.eligibility.languages and (room := context.query.limit - len(picks)):
        query = replace(context.query, limit=room)
        taken = filters.any_of(numbers(pick.article for pick in picks), "on the page")
        picks += fill(context.for_list(query, context.rules, any_language=True), (*allowed, taken))
    return marked(context, picks)


def slate_of(context: Context, picks: tuple[Pick, ...]) -> Slate:
    """Returns a feed's page. If nothing is left, it starts over with what was served first."""
    if picks:
        return Slate(picks)
    allowed = (*FILTERS, filters.foreign)
    again = finished(context, allowed, _served_before(context, allowed), _served_before)
    return Slate(again, restarted=bool(again))


def _served_before(context: Context, allowed: Sequence[Filter]) -> tuple[Pick, ...]:
    again = filters.matching(context, longest_ago_first(used_up(context)), allowed)
    page = shortlist_of(context, again, context.query.limit)[: context.query.limit]
    return tuple(Pick(article, AGAIN) for article in page.tolist())
