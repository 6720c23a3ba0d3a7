"""A plain weighted score. It needs no training, and a model only learns how to correct it."""

from itertools import product

import numpy as np

from newsrec_core.arrays import Floats
from newsrec_core.article_counters import HALF_LIVES, decayed_one
from newsrec_core.context import Context
from newsrec_core.kernel import kernel
from newsrec_core.reader import Stage
from newsrec_core.recent_reads import Crowd
from ranking.features import NAMES, ROW

# On a quiet site the latest reads span days, and their news is stale. On a busy one they span
# minutes, and say the most.
_QUIET = {"64_reads": 0.005, "8h": 0.03, "2h": 0.3, "30m": 0.3, "8m": 0.3}
_BUSY = {"64_reads": 0.15, "512_reads": 0.05, "2h": 0.1, "30m": 0.3, "8m": 0.4}
HALF_BUSY = 2000  # the site's reads, halving every two hours
_TWO_HOURS = list(HALF_LIVES).index("2h")


def _row_weights(**by_name: float) -> Floats:
    weights = np.zeros(len(NAMES))
    weights[[ROW[name] for name in by_name]] = list(by_name.values())
    return weights


def _crowd_weights(**crowds: float) -> Floats:
    """Returns the weights for a quiet site and for a busy one, as two rows."""
    weights = np.zeros((2, len(NAMES)))
    for row, scales in enumerate((_QUIET, _BUSY)):
        for (crowd, weight), (scale, part) in product(crowds.items(), scales.items()):
            weights[row, ROW[f"{crowd}_{scale}"]] = weight * part
    return weights


# These features are shares of some reading, so their weighted sum is much like a chance.
_GENERAL = _crowd_weights(site=1, stage=1) + _row_weights(hot_share=0.005)
_ARRIVING = _crowd_weights(with_1=0.7)
_READING = _crowd_weights(with_1=0.7, next=4)
_FRIENDS = _row_weights(friends_share=1)
FRESH = 0.0005  # the chance of an article that has just been published, and that nobody has read

# These are added to that chance's logarithm.
_TASTE = _row_weights(
    affinity=0.5,
    category_recent=1,
    category_long_term=1,
    publisher_recent=0.5,
    publisher_long_term=0.5,
    text_like_history=2,
    times_seen=-0.2,
    followed_byline=1,
)
# Where reads come from pages, popularity mostly says what stood high. Appeal then takes this much
# of its place.
APPEAL = 0.85
# The chance that the articles closest to the reader's taste share, where a site's reads are as
# often scattered as not. If none is as close as CLOSE, they get less than half of it.
OWN_TASTE, CLOSE = 0.3, 0.4
_ROWS = tuple(
    ROW[name]
    for name in (
        *("hours_old", "worth", "appeal", "page_traffic"),
        *("text_like_history_for_its_age", "text_evidence"),
    )
)


def weighted_scores(context: Context, features: Floats) -> Floats:
    """Returns the scores. The less that other readers agree, the more one's own taste decides."""
    scatter, counters = context.read_counts(Crowd.SITE).scatter, context.article_counters
    reads = decayed_one(counters.recent, counters.last_read, 0, _TWO_HOURS, context.query.time)
    crowds = _READING if context.stage == Stage.READING else _ARRIVING
    friends = context.policy.friends_weight if context.query.reader.circle.friends else 0
    return _scores(features, crowds, reads / (HALF_BUSY + reads), scatter, float(friends))


@kernel()
def _scores(
    features: Floats, crowds: Floats, busy: float, scatter: float, friends: float
) -> Floats:
    general, personal = np.empty(len(_TASTE)), np.empty(len(_TASTE))
    for row in range(len(_TASTE)):
        general[row] = (1 - busy) * _GENERAL[0, row] + busy * _GENERAL[1, row]
        of_crowds = (1 - busy) * crowds[0, row] + busy * crowds[1, row]
        personal[row] = (1 - scatter) * of_crowds + friends * _FRIENDS[row]
    age, worth, appeal, pages, closeness, evidence = _ROWS
    scores = _weighted_sum(features, _TASTE.copy())
    popular, own = _weighted_sum(features, general), _weighted_sum(features, personal)
    close, all_close = np.empty(len(scores)), 1.0
    for column in range(len(scores)):
        close[column] = (max(features[closeness, column], 0) / CLOSE) ** 4
        all_close += close[column]
    by_text = OWN_TASTE * (scatter + 0.05) / (1.05 - scatter) / all_close
    for column in range(len(scores)):
        chance = popular[column] + FRESH / (1 + max(features[age, column], 0) / 12)
        theirs = own[column] + by_text * features[evidence, column] * close[column]
        scores[column] += np.log((chance + theirs) * features[worth, column])
        if features[pages, column]:
            instead = np.log(features[appeal, column]) - APPEAL * np.log(chance)
            scores[column] += features[pages, column] * instead
    return scores


@kernel()
def _weighted_sum(features: Floats, weights: Floats) -> Floats:
    sums = np.zeros(features.shape[1])
    for row, weight in enumerate(weights):
        if weight:
            for column in range(len(sums)):
                sums[column] += weight * features[row, column]
    return sums
