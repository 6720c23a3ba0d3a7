"""A fair trial for new articles, by Thompson sampling.

An article's appeal is its clicks over those that an average article would have had in the same
positions. Each page draws an appeal for every new article from what is known of it, and reserves
slots for the highest. So the untried get a chance, and keep it only if readers respond.
"""

import numpy as np

from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.kernel import kernel
from newsrec_core.slate import Pick, Reason
from newsrec_core.time import HOUR

TRIAL = Reason("trial", "Just published")
DRAWS = 32
PRIOR_CLICKS = 1.0  # an untried article is as good as the average, on the evidence of one click


def trial_picks(context: Context, page: Numbers, others: Numbers) -> list[Pick]:
    """Returns the articles among `others` to try on this page, each with the chance that it had."""
    query, policy, counters = context.query, context.policy, context.article_counters
    new_since = float(query.time - policy.fresh_hours * HOUR)
    trying, entrants = _new(page, others, context.catalogue.published, counters.readers, new_since)
    slots = query.limit * policy.fresh_share - trying
    if slots <= 0 or not len(entrants):
        return []
    clicks, expected = counters.response(entrants, context.snapshot.click_rates)
    winners, chances = _draw(clicks, expected, float(slots), query.seed % 2**32)
    return [Pick(entrants.item(w), TRIAL, chance=chances.item(w)) for w in winners.tolist()]


@kernel()
def _new(
    page: Numbers, others: Numbers, published: Integers, readers: Floats, since: float
) -> tuple[int, Numbers]:
    """Returns how many new and unread articles the page has, and the others that are new."""
    trying, entrants, count = 0, np.empty_like(others), 0
    for article in page:
        trying += published[article] > since and not readers[article, EventType.READ.value]
    for article in others:
        entrants[count] = article
        count += published[article] > since
    return trying, entrants[:count]


@kernel()
def _draw(clicks: Floats, expected: Floats, slots: float, seed: int) -> tuple[Integers, Floats]:
    """Returns the first of many draws, and each article's share of wins, its exact chance.

    A fraction of a slot is given in that fraction of the draws.
    """
    np.random.seed(seed)  # in a kernel this is Numba's generator, and each thread has its own
    wins, winners = np.zeros(len(clicks)), np.zeros(len(clicks), np.int64)
    appeal, served = np.empty(len(clicks)), 0
    for draw in range(DRAWS):
        count = min(int(slots + np.random.random()), len(clicks))
        for entrant in range(len(clicks) if count else 0):
            scale = 1 / (PRIOR_CLICKS + expected[entrant])
            appeal[entrant] = np.random.gamma(PRIOR_CLICKS + max(clicks[entrant], 0), scale)
        for _ in range(count):
            best = appeal.argmax()
            wins[best] += 1 / DRAWS
            appeal[best] = -1
            if not draw:
                winners[served], served = best, served + 1
        if not served:  # so no chance is needed
            break
    return winners[:served], wins
