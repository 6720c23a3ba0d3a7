"""What the latent factors make of this reader and each article."""

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.factors import PARTS

SUBJECT = "Latent factors"
NAMES = (*(f"affinity_{part}" for part in PARTS), "affinity")
LATEST_READS = 40


def rows(context: Context, articles: Numbers) -> Floats:
    factors, reads = context.snapshot.counters.factors, context.reads[:LATEST_READS]
    parts = factors.affinity(articles, reads, context.stage, context.device, context.region)
    return np.concatenate((parts, parts.sum(axis=0, keepdims=True)))
