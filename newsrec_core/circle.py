"""A reader's circle: the bylines that they follow, and what the readers they follow liked."""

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
    weights: Mapping[int, float] = field(default_factory=dict)  # their likes, decayed by age
    liked: Numbers = field(default_factory=numbers)  # the most liked of late first
    bylines: Numbers = field(default_factory=numbers)  # codes of the followed, ascending

    @classmethod
    def of(cls, likes: Iterable[Like], byline_ids: Iterable[str], time: int) -> "Circle":
        friends: dict[int, list[str]] = defaultdict(list)
        weights: dict[int, float] = defaultdict(float)
        for liked_at, article, friend in sorted(likes, reverse=True)[:MOST_LIKES]:
            friends[article].append(friend)
            weights[article] += 0.5 ** (max(0, time - liked_at) / HALF_LIFE)
        liked = numbers(sorted(weights, key=lambda article: (-weights[article], article)))
        return cls(dict(friends), dict(weights), liked, numbers(sorted(codes_of(byline_ids))))


NO_CIRCLE = Circle()
