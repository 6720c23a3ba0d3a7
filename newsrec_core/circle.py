"""What the accounts that a reader follows have to do with their page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from newsrec_core.arrays import Numbers, numbers
from newsrec_core.catalogue import codes_of
from newsrec_core.time import DAY

HALF_LIFE = DAY
MOST_LIKES = 500  # the latest so many


class Like(NamedTuple):
    """A like or a share that still stands."""

    time: int
    article: int
    friend: str


@dataclass(frozen=True, slots=True)
class Circle:
    friends: Mapping[int, list[str]] = field(default_factory=dict)  # by article; the latest first
    warmth: Mapping[int, float] = field(default_factory=dict)  # their count, fading with time
    liked: Numbers = field(default_factory=numbers)  # the warmest first
    bylines: Numbers = field(default_factory=numbers)  # codes of the followed, ascending

    @classmethod
    def of(cls, likes: Iterable[Like], byline_ids: Iterable[str], time: int) -> "Circle":
        friends: dict[int, list[str]] = defaultdict(list)
        warmth: dict[int, float] = defaultdict(float)
        for liked_at, article, friend in sorted(likes, reverse=True)[:MOST_LIKES]:
            friends[article].append(friend)
            warmth[article] += 0.5 ** (max(0, time - liked_at) / HALF_LIFE)
        liked = numbers(sorted(warmth, key=lambda article: (-warmth[article], article)))
        return cls(dict(friends), dict(warmth), liked, numbers(sorted(codes_of(byline_ids))))


NO_CIRCLE = Circle()
