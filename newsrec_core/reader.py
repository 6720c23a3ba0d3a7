"""A reader, as the engine knows them: profile, acts, servings and circle."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np

from newsrec_core.arrays import Numbers, Records
from newsrec_core.circle import NO_CIRCLE, Circle
from newsrec_core.event import ACT, EventType
from newsrec_core.rule import Scope
from newsrec_core.time import MINUTE

SERVING = np.dtype([("time", "<i8"), ("article", "<i4"), ("position", "u1")])
_NO_ACTS, _NO_SERVINGS = np.zeros(0, ACT), np.zeros(0, SERVING)
VISIT_GAP = 30 * MINUTE  # a longer pause between two reads ends a visit


class Stage(IntEnum):
    """A reader's stage in their visits. Each reads differently, so each has its own counters."""

    NEW = 0  # has read nothing
    BACK = 1  # starts another visit
    READING = 2  # in the middle of a visit


class Choice(NamedTuple):
    """A reader's own setting for a category, a publisher or an author."""

    facet: Literal["category", "publisher", "author"]
    value: str  # casefolded
    level: Literal["up", "down", "off"]


@dataclass(frozen=True, slots=True)
class Profile:
    age: int | None = None
    gender: str | None = None
    region: str | None = None
    choices: tuple[Choice, ...] = ()
    follows: bool = False  # anyone at all, so that there is a circle to look up
    languages: tuple[str, ...] = ()  # those that they chose, as `Article.written_in` spells them
    segment: str | None = None  # casefolded
    subscriber: bool = False  # by the publisher's word; see `Reader.is_subscriber`
    subscriber_as_of: int | None = None  # when that word was given; None if it never was


@dataclass(frozen=True, slots=True)
class Reader:
    id: str
    profile: Profile = Profile()
    acts: Records = field(default_factory=lambda: _NO_ACTS)  # oldest first
    served: Records = field(default_factory=lambda: _NO_SERVINGS)  # oldest first
    suggested: Mapping[str, Numbers] = field(default_factory=dict)  # by optional source
    circle: Circle = NO_CIRCLE

    @property
    def is_subscriber(self) -> bool:
        """Whether the reader pays, by their profile or their last `subscribe`, whichever is later.

        A browser may have sent that event, so this is fit to choose articles by, not to open one.
        """
        if self.profile.subscriber:
            return True
        times = self.acts["time"][self.acts["type"] == EventType.SUBSCRIBE.value]
        lapsed_at = self.profile.subscriber_as_of
        return len(times) > 0 and (lapsed_at is None or times.item(-1) > lapsed_at)

    def fits(self, scope: Scope) -> bool:
        """Returns whether the reader has the segment and the subscription that a scope asks for."""
        in_segment = not scope.segments or self.profile.segment in scope.segments
        return in_segment and (scope.subscriber is None or scope.subscriber == self.is_subscriber)
