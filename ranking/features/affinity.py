"""Features from the latent factors of the reader and each article, and from its audience."""

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.audiences import likeness
from newsrec_core.context import Context
from newsrec_core.factors import PARTS, affinities

SUBJECT = "Latent factors"
NAMES = (
    *(f"affinity_{part}" for part in PARTS),
    "affinity_category",
    "affinity",
    "like_its_readers",
)
LATEST_READS, FOR_AUDIENCES = 40, 200


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    factors, category = context.snapshot.counters.factors, context.catalogue.category
    setting = int(context.stage), context.device, context.region
    coding = category.of, category.hashes
    affinities(factors, articles, coding, context.reads[:LATEST_READS], setting, table)
    if len(reads := context.reads[:FOR_AUDIENCES]):
        likeness(context.snapshot.counters.audiences, articles, reads, table[-1])
