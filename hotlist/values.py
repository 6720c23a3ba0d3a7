"""The hot value: attention, discounted by age. A live article's age is that of its update."""

import numpy as np

from newsrec_core.arrays import Floats, Integers
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import EventType
from newsrec_core.policy import Policy
from newsrec_core.snapshot import RankedList
from newsrec_core.time import HOUR


def hot_values(readers: Floats, ages: Integers, policy: Policy) -> Floats:
    """Returns each article's hot value, from its readers' weight as [article, event type]."""
    attention = (
        policy.hot_like_weight * readers[:, EventType.LIKE]
        + policy.hot_collection_weight * readers[:, EventType.COLLECT]
        + policy.hot_read_weight * readers[:, EventType.READ]
    )
    return np.asarray(attention * 10 / (1 + ages / HOUR / policy.hot_window_hours))


def hot_ranking(catalogue: Catalogue, readers: Floats, time: int, policy: Policy) -> RankedList:
    """Returns the hot list at `time`. `readers` has a row for every article number."""
    young = catalogue.newest(time, round(policy.hot_window_hours * HOUR))
    young = young[catalogue.expires[young] > time]
    young = young[~catalogue.sponsored[young]]
    ages = time - catalogue.last_news(young, time)
    return RankedList.of(young, hot_values(readers.take(young, axis=0), ages, policy))
