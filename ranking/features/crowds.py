"""What readers who are like this one, in some way, have been reading."""

import numpy as np
from numba import njit

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.tally import SCALES, TRUSTED_READS
from newsrec_core.trails import Kind

# Everyone; those at the same stage of a visit, in the same region, on the same device; those who
# went on from the reader's last article, or the one before; those who read one of the last three.
CROWDS = ("site", "stage", "region", "next", "with_1", "device", "next_2", "with_2", "with_3")
_WITH_SHARES = 5  # of the later crowds, only the comparisons with the site were any help
_COMPARISONS = (
    "lift",  # the article's reads in the crowd, against what the whole site's would suggest
    "lift_30m",
    "category_lift",
    "evidence",  # how large the crowd is
)
_LONG, _HALF_HOUR = map(SCALES.index, ("512_reads", "30m"))

SUBJECT = "What similar readers open"
NAMES = (
    *(f"{crowd}_{scale}" for crowd in CROWDS[:_WITH_SHARES] for scale in SCALES),
    *(f"{crowd}_{comparison}" for crowd in CROWDS[1:] for comparison in _COMPARISONS),
    "site_category",
)


def rows(context: Context, articles: Numbers) -> Floats:
    last = [*context.reads[:3].tolist(), 0, 0, 0]
    keys = (
        (Kind.SITE, 0),
        (Kind.STAGE, context.stage.value),
        (Kind.REGION, context.region),
        (Kind.NEXT, last[0]),
        (Kind.TOGETHER, last[0]),
        (Kind.DEVICE, context.device),
        (Kind.NEXT, last[1]),
        (Kind.TOGETHER, last[1]),
        (Kind.TOGETHER, last[2]),
    )
    time = context.query.time
    shares, totals = zip(*(context.tally(*key).shares(articles, time) for key in keys), strict=True)
    coding = context.catalogue.category
    return _rows(shares, totals, coding.of[articles], len(coding.values))


@njit(cache=True)
def _rows(
    shares: tuple[Floats, ...], totals: tuple[Floats, ...], category: Numbers, categories: int
) -> Floats:
    table = np.empty((len(NAMES), len(category)), np.float32)
    by_category = np.zeros((len(CROWDS), categories), np.float32)
    site = shares[0]
    for crowd, share in enumerate(shares):
        for column, code in enumerate(category):
            by_category[crowd, code] += share[_LONG, column]
            for scale in range(len(SCALES) if crowd < _WITH_SHARES else 0):
                table[crowd * len(SCALES) + scale, column] = share[scale, column]
    for crowd in range(1, len(CROWDS)):
        share, long, short = shares[crowd], totals[crowd][_LONG], totals[crowd][_HALF_HOUR]
        first = _WITH_SHARES * len(SCALES) + (crowd - 1) * len(_COMPARISONS)
        for column, code in enumerate(category):
            comparisons = (
                _lift(share[_LONG, column], site[_LONG, column], long, 1.0),
                _lift(share[_HALF_HOUR, column], site[_HALF_HOUR, column], short, 1.0),
                _lift(by_category[crowd, code], by_category[0, code], long, 2.0),
                short / (totals[0][_HALF_HOUR] + 1),
            )
            for row, value in enumerate(comparisons, first):
                table[row, column] = value
            table[-1, column] = by_category[0, code]
    return table


@njit(cache=True)
def _lift(share: float, usual: float, total: float, prior: float) -> float:
    return (share * (total + TRUSTED_READS) + prior) / (usual * total + prior)
