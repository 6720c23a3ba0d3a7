"""The hot list, for one reader or for everyone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from newsrec.engine.lists import (
    by_date,
    context_for,
    finished,
    first_of,
    newest,
    page_filters,
    passing,
    slate_of,
)
from newsrec_core.arrays import numbers
from newsrec_core.context import Context
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.slate import Pick, Reason, Slate
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import HOUR
from ranking import steering
from ranking.filters import Filter
from recall.hot import HOT
from recall.newest import NEWEST

STORED = Reason("stored", "Picked for you overnight")


def hot_page(
    query: Query, snapshot: Snapshot, policy: Policy, stored: Sequence[int] | None = None
) -> Slate:
    """Returns the reader's next page of the hot list.

    When ranking fails this stands in for their personal page, and their `stored` list leads it.
    """
    context = context_for(query, snapshot, policy, "hot" if stored is None else "recommended")
    allowed, fill = page_filters(context), partial(hot_picks, stored=stored or ())
    return slate_of(context, finished(context, allowed, fill(context, allowed), fill))


def hot_list(query: Query, snapshot: Snapshot, policy: Policy) -> Slate:
    """Returns the public hot list, by hot value. Young articles that have none yet come last."""
    window = round(policy.hot_window_hours * HOUR)
    max_age = window if query.max_age is None else min(window, query.max_age)
    return hot_page(replace(query, max_age=max_age), snapshot, policy)


def hot_picks(
    context: Context, allowed: Sequence[Filter], stored: Sequence[int] = ()
) -> tuple[Pick, ...]:
    """Returns the `stored` articles that pass, then the hottest, and then the newest."""
    hot, limit = context.snapshot.hot, context.query.limit
    wanted = steering.unburied(context, allowed)
    best = chain(
        passing(context, steering.reweighed(context, numbers(stored)), wanted),
        passing(context, steering.hottest(context, wanted), wanted),
        newest(context, wanted),
    )
    page = first_of(context, best, limit)[:limit]
    picks = tuple(
        Pick(article, STORED if article in stored else (HOT if value else NEWEST).reason, value)
        for article, value in zip(page.tolist(), hot.values_of(page).tolist(), strict=True)
    )
    if context.rules:
        picks = steering.steered(context, picks, allowed, by_date(context))
        values = hot.values_of(numbers(pick.article for pick in picks)).tolist()
        picks = tuple(pick._replace(score=v) for pick, v in zip(picks, values, strict=True))
    return picks
