"""A fair trial for new articles, by Thompson sampling.

An article's appeal is its clicks over those that an average article would have had in the same
positions. Each page draws an appeal for every new article from what is known of it, and seats
the highest. So the untried get a chance, and keep it only if readers respond.
"""

import numpy as np

from newsrec_core.arrays import Floats, Integers, Mask, Numbers
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.slate import Pick, Reason
from newsrec_core.time import HOUR

TRIAL = Reason("trial", "Just published")
DRAWS = 32
PRIOR_CLICKS = 1.0  # an untried article is as good as the average, on the evidence of one click


def trial_picks(context: Context, page: Numbers, others: Numbers) -> list[Pick]:
    """The articles among `others` to try on this page, each with the chance that it had."""
    query = context.query
    unread = context.meters.readers[page, EventType.READ] == 0
    seats = query.limit * context.policy.fresh_share - (_new(context, page) & unread).sum()
    entrants = others[_new(context, others)]
    if seats <= 0 or not len(entrants):
        return []
    clicks, expected = context.meters.response(entrants, context.snapshot.click_rates)
    winners, chances = _draw(clicks, expected, float(seats), query.seed)
    return [Pick(int(entrants[w]), TRIAL, chance=float(chances[w])) for w in winners]


def _new(context: Context, articles: Numbers) -> Mask:
    age = context.query.time - context.catalogue.published[articles]
    return age < context.policy.fresh_hours * HOUR


def _draw(clicks: Floats, expected: Floats, seats: float, seed: int) -> tuple[Integers, Floats]:
    """Draws many times and uses one, so that the share of draws won is each one's exact chance.

    A fraction of a seat is given in that fraction of the draws.
    """
    random = np.random.default_rng(seed)
    appeal = random.standard_gamma(PRIOR_CLICKS + clicks, (DRAWS, len(clicks)))
    order = (appeal / -(PRIOR_CLICKS + expected)).argsort()
    seated = np.arange(1, len(clicks) + 1) <= seats + random.random((DRAWS, 1))
    return order[0, seated[0]], np.bincount(order[seated], minlength=len(clicks)) / DRAWS
