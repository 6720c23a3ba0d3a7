"""Readers' events, in the form that the engine takes them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from newsrec_core.arrays import Floats, Integers, Mask, Records


class EventType(IntEnum):
    """The types of event. The log stores these numbers, so they never change."""

    IMPRESSION = 0
    READ = 1
    LIKE = 2
    UNLIKE = 3
    COLLECT = 4
    UNCOLLECT = 5
    SHARE = 6
    DISLIKE = 7
    PAYWALL = 8  # the reader met the wall
    REGISTER = 9
    SUBSCRIBE = 10
    UNDISLIKE = 11


# These may name no article, and then have the number 0. See `exposure.conversions`.
CONVERSIONS = (EventType.REGISTER, EventType.SUBSCRIBE)


# By event type: the type that it sets or undoes (an unlike's is LIKE), and 1 if it sets it.
FAMILY = np.array([0, 1, 2, 2, 4, 4, 6, 7, 8, 9, 10, 7], np.uint8)
AFFIRMS = np.array([1, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1, 0], np.int8)

SOMEWHERE = 255  # in place of a position: on a page, but nobody said where

# An event's weight is how much it counts for readers other than its own, from 0 to 1. Co-reading
# and training can't count part of an event, so they take only those that weigh more than this.
WEIGHT_TO_EXCEED = 0.5

# An act is an event without its reader and context: a row of that reader's history.
ACT = np.dtype(
    [
        ("sequence", "<i8"),  # its place in the log
        ("time", "<i8"),
        ("article", "<i4"),
        ("dwell", "<u2"),  # seconds; 0 when unknown
        ("type", "u1"),
        ("position", "u1"),  # on a page, from 1; 0 when it isn't known to be from one
    ]
)


@dataclass(frozen=True)
class Events:
    """A batch of events, as columns."""

    readers: Sequence[str]  # each reader once
    reader: Integers  # for each event, an index into `readers`
    acts: Records
    device: Integers  # see `context_code`
    region: Integers
    weight: Floats | float = 1.0
    from_browser: Mask | bool = False  # through the app or the widget, where anyone may send one


def context_code(text: str | None) -> int:
    """Returns a device, region or category as a number that all processes agree on; 0 if none."""
    return zlib.crc32(text.casefold().encode()) if text else 0
