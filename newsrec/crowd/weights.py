"""Decides the weight of events from browsers, where one client can make up any number of readers.

The first reader from a network to do something to an article weighs 1, and each later one a fixed
part of the one before. So a network's readers never weigh more than `network_readers` together.
Registrations and subscriptions are bounded so for the whole site, as they need name no article.
"""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from redis import RedisError

from newsrec.base.config import config
from newsrec.base.networks import network_of
from newsrec.crowd import network_counts
from newsrec.storage.log import earlier_weights
from newsrec.storage.log.event_rows import TYPE_NUMBERS
from newsrec_core.event import CONVERSIONS, FAMILY, EventType

Event = Mapping[str, Any]

# A network may be shown an article this much more often, or its showings would stop counting long
# before its clicks did, and the article's click rate would seem to rise.
IMPRESSIONS_A_READ = 10
LEAST_WEIGHT = 0.005  # a smaller one is 0
_UNKNOWN_BUCKET = 0

logger = logging.getLogger(__name__)


def weighed(events: Sequence[Event], address: str) -> list[Event]:
    """Returns one browser's events, each with its `weight` and the day's bucket for its `network`.

    A repeat or an undoing weighs what its reader's first such event did. While Redis can't
    count, a new event weighs nothing.
    """
    acts = [
        (each["reader_id"], each["article_id"] or "", int(FAMILY[TYPE_NUMBERS[each["type"]]]))
        for each in events
    ]
    weights = earlier_weights.of({act for act in acts if act[2] != EventType.IMPRESSION})
    new = [act for act in dict.fromkeys(acts) if act not in weights]
    network = network_at(address)
    try:
        counted = [("" if family in CONVERSIONS else id, family) for _, id, family in new]
        bucket, places = network_counts.add(network, counted)
        weights |= {act: weight_at(place, act[2]) for act, place in zip(new, places, strict=True)}
    except RedisError as error:
        logger.warning("Events count for no other reader while Redis is out of reach: %s", error)
        bucket = _UNKNOWN_BUCKET
    return [
        {**event, "weight": weights.get(act, 0.0), "network": bucket}
        for event, act in zip(events, acts, strict=True)
    ]


def network_at(address: str) -> str:
    return network_of(address, ipv4_bits=24, ipv6_bits=48)


def weight_at(place: int, family: int) -> float:
    """Returns the weight of the nth reader from one network to do a thing, counting from 1."""
    most = config().network_readers * (IMPRESSIONS_A_READ if family == EventType.IMPRESSION else 1)
    weight = (1 - 1 / most) ** (place - 1)
    return weight if weight >= LEAST_WEIGHT else 0.0
