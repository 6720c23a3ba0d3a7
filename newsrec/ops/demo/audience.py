"""What the demo's simulated readers do with the pages that they get."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import accumulate, count
from random import Random
from typing import NamedTuple

from newsrec.ops.demo import population
from newsrec.ops.demo.places import HOME_PAGE, PHONE_APP, UNDER_AN_ARTICLE, Place, Server
from newsrec.ops.demo.population import Row, SimulatedReader
from newsrec_core.article import Article
from newsrec_core.time import HOUR, SECOND

BY_REGULARS = 0.6  # of the visits
IN_THE_APP = 0.35  # of a regular's

SCROLLS_ON = 0.85  # the chance of seeing the next card
CLICK_ODDS = 0.3  # on an average card, in a section of average interest
SAME_STORY_PULL = 4.0
LOOKS_FURTHER = 0.5  # the chance of reaching the list under an article
MAX_DWELL_SECONDS = 180
WALL_SECONDS = 6

# The chance of each after a read: (in one of the reader's favourite sections, elsewhere).
REACTIONS = {"like": (0.26, 0.10), "collect": (0.09, 0.03), "share": (0.05, 0.02)}
DISLIKE_CHANCE = 0.015
# Likewise after a wall. Regulars have registered already.
REGISTERS = (0.25, 0.12)
SUBSCRIBES = (0.12, 0.04)

Steps = Iterator[int]  # the milliseconds that a reader takes before each next thing that they do


class HeadlineEffect(NamedTuple):
    pull: float = 1.0  # multiplies the odds of a click
    stay: float = 1.0  # and the time that the read lasts


class Audience:
    """The simulated readers from a time on. Visits overlap, and carry on from call to call."""

    def __init__(
        self,
        time: int,
        serve: Server,
        subscribers: Iterable[str],
        effects: Mapping[str, HeadlineEffect],
    ) -> None:
        self._time, self._serve, self._random = time, serve, Random(time)
        self._subscribers, self._effects = set(subscribers), effects
        self._read: dict[str, set[int]] = defaultdict(set)
        self._activity = list(accumulate(each.activity for each in population.regulars()))
        self._waiting: list[tuple[int, int, Steps]] = []
        self._turns = count()
        self._events: list[Row] = []

    def events_until(self, end: int, visits_an_hour: Callable[[int], float]) -> list[Row]:
        """Lets the readers go on until just before `end`, and returns what they did, in order."""
        arrival = self._time
        while (arrival := arrival + self._gap(visits_an_hour(arrival))) < end:
            heapq.heappush(self._waiting, (arrival, next(self._turns), self._visit()))
        while self._waiting and self._waiting[0][0] < end:
            self._time, turn, steps = heapq.heappop(self._waiting)
            if (wait := next(steps, None)) is not None:
                heapq.heappush(self._waiting, (self._time + wait, turn, steps))
        self._time, events, self._events = end, self._events, []
        return events

    def _gap(self, visits_an_hour: float) -> int:
        return math.ceil(self._random.expovariate(visits_an_hour / HOUR))

    def _visit(self) -> Steps:
        if self._random.random() < BY_REGULARS:
            [reader] = self._random.choices(population.regulars(), cum_weights=self._activity)
            place = PHONE_APP if self._random.random() < IN_THE_APP else HOME_PAGE
        else:
            reader, place = population.named(f"simulated-visitor-{self._time:x}"), HOME_PAGE
        yield from self._browse(reader, place)

    def _browse(self, reader: SimulatedReader, place: Place, last: Article | None = None) -> Steps:
        page = self._serve(reader, place, self._time, last)
        for position, (article, headline) in enumerate(page.cards, 1):
            yield 2 * SECOND
            card = {"article_id": article.id, "request_id": page.request_id, "position": position}
            self._note(reader, "impression", card)
            effect = self._effects.get(headline, HeadlineEffect())
            odds = (
                CLICK_ODDS
                * reader.taste.get(article.category, 1)
                * appeal(article.id)
                * effect.pull
            )
            if last and last.tags and last.tags == article.tags:
                odds *= SAME_STORY_PULL
            if article.number not in self._read[reader.id] and self._happens(odds / (1 + odds)):
                yield from self._open(reader, article, card, effect)
            if not self._happens(SCROLLS_ON):
                return

    def _open(
        self, reader: SimulatedReader, article: Article, card: Row, effect: HeadlineEffect
    ) -> Steps:
        self._read[reader.id].add(article.number)
        is_walled = article.paywalled and reader.id not in self._subscribers
        whole = math.ceil(self._random.triangular(10, MAX_DWELL_SECONDS, 45) * effect.stay)
        seconds = WALL_SECONDS if is_walled else whole
        self._note(reader, "read", card | {"dwell_seconds": seconds})
        if is_walled:
            self._note(reader, "paywall", card)
        yield seconds * SECOND
        elsewhere = article.category not in reader.favourites
        if is_walled:
            self._decide_at_the_wall(reader, elsewhere)
        elif elsewhere and self._happens(DISLIKE_CHANCE):
            self._note(reader, "dislike", card)
        else:
            for reaction, chances in REACTIONS.items():
                if self._happens(chances[elsewhere]):
                    self._note(reader, reaction, card)
            if self._happens(LOOKS_FURTHER):
                yield from self._browse(reader, UNDER_AN_ARTICLE, article)

    def _decide_at_the_wall(self, reader: SimulatedReader, elsewhere: bool) -> None:
        pays = self._happens(SUBSCRIBES[elsewhere])
        if not reader.is_regular and (pays or self._happens(REGISTERS[elsewhere])):
            self._note(reader, "register", {"article_id": None})
        if pays:
            self._subscribers.add(reader.id)
            self._note(reader, "subscribe", {"article_id": None})

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def _note(self, reader: SimulatedReader, kind: str, more: Row) -> None:
        where = {"device": reader.device, "region": reader.region}
        self._events.append(
            {"reader_id": reader.id, "type": kind, "time": self._time} | where | more
        )


@cache
def appeal(article_id: str) -> float:
    """Returns how much more than others an article draws every reader."""
    return Random(article_id).lognormvariate(0, 0.5)
