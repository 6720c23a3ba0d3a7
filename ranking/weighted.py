"""A plain weighted score, which needs no training."""

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.reader import Stage
from newsrec_core.time import HOUR
from newsrec_core.trails import Kind

# Each part is an article's share of some reading, so their weighted sum is much like a chance.
SITE, STAGE, READ_NEXT, READ_TOGETHER, HOT, FRESH = 1.0, 1.0, 3.0, 0.5, 0.05, 0.002
# Interest in a category or publisher then multiplies that chance by e to the power of this.
CATEGORY, PUBLISHER = 1.0, 0.5
# A trail counts for half of its weight once it holds this many reads.
TRUSTED_READS = 10


def weighted_scores(context: Context, articles: Numbers) -> Floats:
    catalogue, time = context.catalogue, context.query.time
    hours = np.maximum(time - catalogue.published[articles], 0) / HOUR
    hot = context.snapshot.hot
    chance = FRESH / (1 + hours / 12) + HOT * hot.values_of(articles) / (hot.total or 1)
    trails = [(SITE, Kind.SITE, 0), (STAGE, Kind.STAGE, int(context.stage))]
    if len(context.reads):
        last = int(context.reads[0])
        trails.append((READ_TOGETHER, Kind.TOGETHER, last))
        if context.stage == Stage.READING:
            trails.append((READ_NEXT, Kind.NEXT, last))
    for weight, kind, value in trails:
        counts, totals = context.tally(kind, value).counts(articles, time)
        chance += weight * (_SCALES / (totals + TRUSTED_READS)) @ counts
    scores = np.log(chance)
    scores += CATEGORY * context.categories.shares[:, catalogue.category.of[articles]].sum(axis=0)
    scores += PUBLISHER * context.publishers.shares[:, catalogue.publisher.of[articles]].sum(axis=0)
    return np.asarray(scores)


# By `tally.SCALES`: mostly the last half hour, and the latest reads when a site is quiet.
_SCALES = np.array([0.15, 0.05, 0.0, 0.1, 0.3, 0.4])
