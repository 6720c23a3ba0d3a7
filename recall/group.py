"""The list of the reader's group: its members' favourites, backed by the hot list."""

import numpy as np

from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source

LENGTH = 100


def recall(context: Context) -> Numbers:
    favourites = context.group_favourites
    if not len(favourites):
        return favourites  # the backing alone is the hot source's to give, under its own reason
    return np.concatenate((favourites, context.snapshot.hot.articles[:LENGTH]))[:LENGTH]


GROUP = Source(Reason("group", "A favourite of readers like you"), quota=20, recall=recall)
