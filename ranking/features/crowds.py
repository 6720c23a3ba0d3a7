"""Features of what readers who are like this one, in some way, have been reading."""

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.kernel import kernel
from newsrec_core.read_counts import SCALES, TRUSTED_READS, Sums, look_up
from newsrec_core.recent_reads import Crowd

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


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    last, read_counts = [*context.reads[:3].tolist(), 0, 0, 0], context.read_counts
    crowds = (
        read_counts(Crowd.SITE).sums,
        read_counts(Crowd.STAGE, context.stage).sums,
        read_counts(Crowd.REGION, context.region).sums,
        read_counts(Crowd.NEXT, last[0]).sums,
        read_counts(Crowd.TOGETHER, last[0]).sums,
        read_counts(Crowd.DEVICE, context.device).sums,
        read_counts(Crowd.NEXT, last[1]).sums,
        read_counts(Crowd.TOGETHER, last[1]).sums,
        read_counts(Crowd.TOGETHER, last[2]).sums,
    )
    coding = context.catalogue.category
    _fill(crowds, articles, coding.of, len(coding.values), context.query.time, table)


@kernel(error_model="numpy")
def _fill(
    crowds: tuple[Sums, ...],
    articles: Numbers,
    category_of: Numbers,
    categories: int,
    time: int,
    table: Floats,
) -> None:
    category = np.empty_like(articles)
    for column, article in enumerate(articles):
        category[column] = category_of[article]
    shares = np.zeros((len(CROWDS), len(SCALES), len(articles)), np.float32)
    totals = np.empty((len(CROWDS), len(SCALES)))
    by_category = np.zeros((len(CROWDS), categories), np.float32)
    for crowd in range(len(CROWDS)):
        look_up(crowds[crowd], articles, time, shares[crowd], totals[crowd])
        for column, code in enumerate(category):
            by_category[crowd, code] += shares[crowd, _LONG, column]
        for scale in range(len(SCALES) if crowd < _WITH_SHARES else 0):
            for column in range(len(articles)):
                table[crowd * len(SCALES) + scale, column] = shares[crowd, scale, column]
    for crowd in range(1, len(CROWDS)):
        long, short = totals[crowd, _LONG], totals[crowd, _HALF_HOUR]
        first = _WITH_SHARES * len(SCALES) + (crowd - 1) * len(_COMPARISONS)
        for row, scale, total in ((first, _LONG, long), (first + 1, _HALF_HOUR, short)):
            for column in range(len(articles)):
                share, usual = shares[crowd, scale, column], shares[0, scale, column]
                table[row, column] = _lift(share, usual, total, 1.0)
        for column, code in enumerate(category):
            share, usual = by_category[crowd, code], by_category[0, code]
            table[first + 2, column] = _lift(share, usual, long, 2.0)
            table[first + 3, column] = short / (totals[0, _HALF_HOUR] + 1)
            table[-1, column] = usual


@kernel(inline="always")
def _lift(share: float, usual: float, total: float, prior: float) -> float:
    return (share * (total + TRUSTED_READS) + prior) / (usual * total + prior)
