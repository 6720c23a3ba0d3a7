"""The follows in a dataset, and so each reader's circle at any moment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Records
from newsrec_core.byline import Byline
from newsrec_core.circle import NO_CIRCLE, Circle, Like
from newsrec_core.event import EventType
from newsrec_core.policy import Policy
from newsrec_core.time import HOUR

_TYPES = (EventType.LIKE, EventType.UNLIKE, EventType.SHARE)


class Span(NamedTuple):
    reader_id: str
    followed_id: str
    since: int
    until: int


class Friendships:
    def __init__(self, spans: Iterable[Span] = (), acts: Mapping[str, Records] = {}) -> None:
        self._spans: dict[str, list[Span]] = defaultdict(list)
        for span in spans:
            self._spans[span.reader_id].append(span)
        followed = {span.followed_id for each in self._spans.values() for span in each}
        self._likes: dict[str, list[tuple[int, int, int]]] = {
            id: acts[id][np.isin(acts[id]["type"], _TYPES)][["time", "article", "type"]].tolist()
            for id in followed & acts.keys()
        }

    def circle_at(self, reader_id: str, time: int, policy: Policy) -> Circle:
        """Returns the reader's circle, from follows and likes strictly before `time`."""
        if reader_id not in self._spans:
            return NO_CIRCLE
        followed = {s.followed_id for s in self._spans[reader_id] if s.since < time <= s.until}
        span = range(time - round(policy.friends_hours * HOUR), time)
        likes = (like for friend in followed for like in self._standing(friend, span))
        return Circle.of(likes, filter(Byline.of, followed), time)

    def _standing(self, friend: str, span: range) -> Iterator[Like]:
        latest: dict[tuple[int, bool], int] = {}  # by article, and whether it is a share
        for time, article, kind in self._likes.get(friend, ()):
            if time in span:
                latest.pop((article, kind == EventType.SHARE), None)
                if kind != EventType.UNLIKE:
                    latest[article, kind == EventType.SHARE] = time
        by_article = {article: time for (article, _), time in latest.items()}
        return (Like(time, article, friend) for article, time in by_article.items())
