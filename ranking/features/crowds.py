"""What readers who are like this one, in some way, have been reading."""

import numpy as np
from numba import njit

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.tally import SCALES, TRUSTED_READS
from newsrec_core.trails import Kind

# Everyone; those at the same stage of a visit, on the same device, in the same region; those who
# went on from the last article and the one before it; those who read any of the last three.
CROWDS = ("site", "stage", "device", "region", "next", "next_2", "with_1", "with_2", "with_3")
_SHORT, _LONG, _HALF_HOUR = map(SCALES.index, ("64_reads", "512_reads", "30m"))

NAMES = (
    *(f"{crowd}_{scale}" for crowd in CROWDS for scale in SCALES),
    *(f"{crowd}_lift" for crowd in CROWDS),
    *(f"{crowd}_lift_30m" for crowd in CROWDS),
    *(f"{crowd}_category_lift" for crowd in CROWDS),
    *(f"{crowd}_evidence" for crowd in CROWDS),
    "site_category",
    "next_category",
    "with_lift",
)
_NEXT, _WITH = CROWDS.index("next"), CROWDS.index("with_1")


def rows(context: Context, articles: Numbers) -> Floats:
    last = [*context.reads[:3].tolist(), 0, 0, 0]
    keys = (
        (Kind.SITE, 0),
        (Kind.STAGE, context.stage.value),
        (Kind.DEVICE, context.device),
        (Kind.REGION, context.region),
        (Kind.NEXT, last[0]),
        (Kind.NEXT, last[1]),
        *((Kind.TOGETHER, read) for read in last[:3]),
    )
    time = context.query.time
    shares, totals = zip(*(context.tally(*key).shares(articles, time) for key in keys), strict=True)
    coding = context.catalogue.category
    return _rows(shares, totals, coding.of[articles], len(coding.values))


@njit(cache=True)
def _rows(
    shares: tuple[Floats, ...], totals: tuple[Floats, ...], category: Numbers, categories: int
) -> Floats:
    n = len(category)
    table = np.zeros((len(NAMES), n), np.float32)
    C, S = len(CROWDS), len(SCALES)
    by_category = np.zeros((C, categories))
    for crowd in range(C):
        for column in range(n):
            by_category[crowd, category[column]] += shares[crowd][_LONG, column]
    for crowd in range(C):
        table[crowd * S : crowd * S + S] = shares[crowd]
        for column in range(n):
            for k, scale in enumerate((_LONG, _HALF_HOUR)):
                total = totals[crowd][scale]
                count = shares[crowd][scale, column] * (total + TRUSTED_READS)
                table[C * S + k * C + crowd, column] = (count + 1) / (
                    total * shares[0][scale, column] + 1
                )
            total = totals[crowd][_LONG]
            code = category[column]
            table[C * S + 2 * C + crowd, column] = (
                by_category[crowd, code] * (total + TRUSTED_READS) + 2
            ) / (total * by_category[0, code] + 2)
            table[C * S + 3 * C + crowd, column] = totals[crowd][_HALF_HOUR] / (
                totals[0][_HALF_HOUR] + 1
            )
    for column in range(n):
        table[-3, column] = by_category[0, category[column]]
        table[-2, column] = by_category[_NEXT, category[column]]
        for crowd in range(_WITH, C):
            table[-1, column] += np.log(table[C * S + C + crowd, column])
    return table
