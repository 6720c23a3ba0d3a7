"""A simulated site with a paywall, whose readers differ in how near they are to paying.

A seed draws the world's own terms from wide ranges, and then its readers and articles. Nothing in
it is known to the engine, which sees only the events.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from benchmarks.world import START, World
from newsrec_core.arrays import Floats, Mask, Numbers
from newsrec_core.event import EventType
from newsrec_core.time import DAY, SECOND

PAGE = 10
LOOKS = 0.85 ** np.arange(PAGE)  # the chance of a look at each place


class Terms(NamedTuple):
    paid_share: float  # of the articles
    price: float  # the odds against an average newcomer's paying at a wall, as a logarithm
    habit: float  # how much free reads add to those odds
    means: float  # how far readers' odds differ to begin with
    keenness: float  # the correlation between that and how often they come
    selling: float  # how far articles' odds differ
    leaving: float  # the chance that a wall drives an average newcomer away for good
    loyalty: float  # how much free reads lower that chance
    attrition: float  # the chance of never coming back after any visit; twice that if it was empty
    padlock: float  # how much a padlock deters a click

    @classmethod
    def drawn(cls, random: np.random.Generator) -> "Terms":
        lowest = cls(0.15, 5, 0.3, 0.4, 0, 0.2, 0.01, 0.3, 0.01, 0)
        highest = cls(0.5, 7, 1.2, 1.2, 0.8, 0.8, 0.25, 1.2, 0.05, 0.5)
        return cls(*random.uniform(lowest, highest))


class Act(NamedTuple):
    time: int
    article: int
    dwell: int
    type: EventType
    position: int


@dataclass
class PayingWorld:
    seed: int
    terms: Terms
    news: World
    paid: Mask  # by article
    sells: Floats
    seconds: Floats
    # By reader.
    means: Floats
    free_reads: Floats
    is_gone: Mask
    pays: Mask
    visits: list[tuple[int, int]]  # the time and reader of each that would be made, in order
    # The sum of the chances at each wall. It has the mean of the count, with less noise.
    subscriptions: float = 0
    reads: int = 0

    @classmethod
    def of(cls, seed: int, readers: int, days: int, articles_a_day: int = 30) -> "PayingWorld":
        news = World.of(seed, articles_a_day * (days + 1), readers, days, taste=4)
        random, size = news.random, len(news.appeal)
        terms = Terms.drawn(random)
        keen, other = random.normal(size=(2, readers))
        means = terms.means * (terms.keenness * keen + (1 - terms.keenness**2) ** 0.5 * other)
        arrivals = random.uniform(-0.2, 1, readers).clip(0) * days
        counts = random.poisson(np.exp(keen - 0.7).clip(max=4) * (days - arrivals))
        who = np.repeat(np.arange(readers), counts)
        times = START + (random.uniform(arrivals[who], days) * DAY).astype(np.int64)
        return cls(
            seed,
            terms,
            news,
            paid=random.random(size) < terms.paid_share,
            sells=random.normal(0, terms.selling, size),
            seconds=random.lognormal(np.log(50), 0.4, size),
            means=means,
            free_reads=np.zeros(readers),
            is_gone=np.zeros(readers, bool),
            pays=np.zeros(readers, bool),
            visits=sorted(zip(times.tolist(), who.tolist(), strict=True)),
        )

    def visit(self, reader: int, page: Numbers, time: int) -> Iterator[Act]:
        """Yields what a reader does with a page. A wall may end the visit."""
        terms, random = self.terms, np.random.default_rng((self.seed, reader, time))
        depth, stays, *luck = random.random(2 + 4 * PAGE)
        page = page[LOOKS[: len(page)] > depth]
        for place, article in enumerate(page.tolist(), 1):
            yield Act(time, article, 0, EventType.IMPRESSION, place)
        locked = self.paid[page] & ~self.pays[reader]
        chances = self.news.chances(reader, page, time) * 2 * (1 - terms.padlock * locked)
        opened = np.flatnonzero(np.array(luck[: len(page)]) < chances).tolist()
        self.is_gone[reader] = stays < terms.attrition * (1 if opened else 2)
        for place in opened:
            article, time = int(page[place]), time + 60 * SECOND
            pays, leaves, goes_on = luck[PAGE + 3 * place :][:3]
            if not locked[place] or self.pays[reader]:
                self.free_reads[reader] += 1
                self.reads += 1
                yield Act(time, article, int(self.seconds[article]), EventType.READ, place + 1)
                continue
            yield Act(time, article, 5, EventType.READ, place + 1)
            yield Act(time, article, 0, EventType.PAYWALL, 0)
            habit = np.log1p(self.free_reads[reader])
            odds = self.means[reader] + self.sells[article] + terms.habit * habit - terms.price
            self.subscriptions += (chance := 1 / (1 + np.exp(-odds)))
            if pays < chance:
                self.pays[reader] = True
                yield Act(time + SECOND, 0, 0, EventType.SUBSCRIBE, 0)
            elif leaves < terms.leaving * np.exp(-terms.loyalty * habit / 2):
                self.is_gone[reader] = True
                return
            elif goes_on < 0.5:
                return
