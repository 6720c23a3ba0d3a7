"""Turns scores for engagement into scores for another aim.

A score is the logarithm of a click's chance times its worth, which goes by long reads and likes.
Each other aim puts its own value of a click in the place of that worth.
"""

import numpy as np

from newsrec_core.arrays import Floats, Mask, Numbers
from newsrec_core.context import Context
from newsrec_core.engagement import engagement
from newsrec_core.reading_times import relative_times
from ranking.features import ROW

# What one more free read is taken to add to a reader's chance of ever subscribing, as a share of
# it. No log shows this, as none records the reads that didn't happen.
FREE_READ_GAIN = 0.03
MOST_VALUE = 8  # times an ordinary click's, either way, so that a reader's interests still count


def corrections(context: Context, articles: Numbers, features: Floats) -> Floats:
    """Returns what to add to each candidate's score."""
    worth = features[ROW["worth"]]
    return np.asarray(np.log(_click_values(context, articles, worth) / worth))


def _click_values(context: Context, articles: Numbers, worth: Floats) -> Floats:
    """Returns each click's value to the aim. To keep a subscriber is to aim at their time."""
    if (aim := context.policy.aim) in ("engagement", "clicks"):
        return worth if aim == "engagement" else np.ones(len(worth))
    pays, catalogue = context.query.reader.is_subscriber, context.catalogue
    locked = catalogue.paywalled[articles] & (not pays)
    if aim == "subscriptions" and not pays:
        # Bait builds no habit, so a free article keeps its worth. A wall's bounces say nothing.
        return _for_subscriptions(context, articles, locked) * np.where(locked, 1, worth)
    categories = catalogue.category.hashes[catalogue.category.of[articles]]
    return relative_times(context.snapshot.counters.reading_times, articles, categories, locked)


def _for_subscriptions(context: Context, articles: Numbers, locked: Mask) -> Floats:
    level = engagement(context.acts, context.query.time)[0].item(-1)
    counters = context.snapshot.counters
    model, sales = counters.funnel_model, counters.funnel.sales[articles]
    gains = (
        model.chances(level, sales, locked) / model.ordinary_chance(level) - 1
    ) / FREE_READ_GAIN
    return np.clip(1 + gains, 1 / MOST_VALUE, MOST_VALUE)
