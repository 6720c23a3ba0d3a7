"""An article's hot value, taken apart by working it out for one kind of attention at a time."""

from typing import NamedTuple

import numpy as np

from hotlist.values import hot_values
from newsrec.pages.portraits import COUNTED
from newsrec.storage.mongo import Document
from newsrec_core.event import EventType
from newsrec_core.policy import Policy
from newsrec_core.time import HOUR


class Part(NamedTuple):
    name: str
    readers: int
    weighted: float  # less than that if some of them share a network
    each: float  # what one reader adds, before age

    @property
    def value(self) -> float:
        return self.weighted * self.each


class HotParts(NamedTuple):
    parts: list[Part]
    fresh: float  # what it would be worth if it were new
    hours_old: float
    left: float  # the share of that which its age leaves
    value: float


def hot_parts(portrait: Document, now: int, policy: Policy) -> HotParts:
    one_of_each = np.eye(len(EventType))[list(COUNTED.values())]
    unit_values = hot_values(one_of_each, np.zeros(len(COUNTED), np.int64), policy).tolist()
    parts = [
        Part(name, portrait[name], portrait["weighted"][name], each)
        for name, each in zip(COUNTED, unit_values, strict=True)
    ]
    fresh, value = sum(part.value for part in parts), portrait["hot_value"]
    hours_old = max(0, now - portrait["dated_at"]) / HOUR
    return HotParts(parts, fresh, hours_old, value / fresh if fresh else 0, value)
