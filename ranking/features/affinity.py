"""Features from the latent factors of the reader and each article."""

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.factors import PARTS, Factors, affinities
from newsrec_core.kernel import kernel

SUBJECT = "Latent factors"
NAMES = (*(f"affinity_{part}" for part in PARTS), "affinity")
LATEST_READS = 40


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    factors, reads = context.snapshot.counters.factors, context.reads[:LATEST_READS]
    _fill(factors, articles, reads, int(context.stage), context.device, context.region, table)


@kernel()
def _fill(
    factors: Factors,
    articles: Numbers,
    reads: Numbers,
    stage: int,
    device: int,
    region: int,
    table: Floats,
) -> None:
    affinities(factors, articles, reads, stage, device, region, table)
    for part in range(len(PARTS)):
        for column in range(len(articles)):
            table[-1, column] += table[part, column]
