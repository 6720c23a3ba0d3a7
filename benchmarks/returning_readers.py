"""The clicks that a home page gains when articles tire by being seen, not by being served.

python -m benchmarks.returning_readers [--seeds 5] [--articles 15 60 200] [--noticed 0.5]

It is a closed loop: the engine starts knowing nothing, and learns only from what these readers see
and open on its own pages. Each way of serving meets the same readers at the same times.

A reader scrolls to a random depth, and notices only some of what comes into view. Whether they want
an article is settled beforehand, by its appeal, their taste and its age, so one that they noticed
and left is never opened later. After a read, half go back to the home page, which loads again.
In one run they carry on from where they were, as a browser lets them. In another they start again
at the top.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TypeAlias

import numpy as np

from benchmarks.world import CATEGORIES, World, id_of
from exposure.history import Histories
from exposure.position import click_rates
from exposure.served import with_page
from exposure.signals import event_signals, serving_signals
from hotlist.values import hot_ranking
from newsrec import engine
from newsrec_core.arrays import numbers
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import ACT, Events, EventType
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import MINUTE, SECOND

MODULES = (
    engine.Module("lead", "recommended", {"limit": 4}),
    engine.Module("for you", "recommended", {"limit": 8}),
    engine.Module("most read", "hot", {"limit": 6}),
    engine.Module("more", "recommended", {"limit": 12}),
)
FIRST_SCREEN, SCROLLS_ON = 4, 0.8  # the articles always in view; the chance to see one more
DAYS, VISITS_A_DAY, GOES_BACK, MOST_LOADS = 5, 3, 0.5, 6
POLICY = Policy()

Page: TypeAlias = list[int]
Serving: TypeAlias = Callable[[Query, Snapshot], tuple[Page, Reader]]


def used_up_by_serving(query: Query, snapshot: Snapshot) -> tuple[Page, Reader]:
    """Makes a call of /recommended or /hot for each module."""
    page, reader = [], query.reader
    for module in MODULES:
        asked = replace(query, reader=reader, **module.options)
        if module.list_name == "hot":
            articles = engine.hot_page(asked, snapshot, POLICY).articles
        else:
            articles = engine.recommend(asked, snapshot, POLICY)[0].articles
        reader = replace(reader, served=with_page(reader.served, articles, query.time, POLICY))
        page += articles
    return page, reader


def tired_by_seeing(query: Query, snapshot: Snapshot) -> tuple[Page, Reader]:
    slates = engine.layout(MODULES, query, snapshot, POLICY)
    return [article for slate in slates for article in slate.articles], query.reader


def never_tired(query: Query, snapshot: Snapshot) -> tuple[Page, Reader]:
    """Serves a layout that isn't told what this reader has seen."""
    acts = query.reader.acts
    unseeing = replace(query.reader, acts=acts[acts["type"] != EventType.IMPRESSION])
    return tired_by_seeing(replace(query, reader=unseeing), snapshot)[0], query.reader


@dataclass
class Site:
    """What the engine knows, as one way of serving has left it."""

    snapshot: Snapshot
    readers: dict[int, Reader] = field(default_factory=dict)
    events: int = 0
    refreshed: int = 0

    def refresh(self, time: int) -> None:
        if time - self.refreshed > 10 * MINUTE:
            counts, self.refreshed = self.snapshot.counters.by_article, time
            hot = hot_ranking(self.snapshot.catalogue, counts.readers, time, POLICY)
            self.snapshot = replace(self.snapshot, hot=hot, click_rates=click_rates(counts))

    def note_served(self, page: Page, time: int, is_layout: bool) -> None:
        places, each = np.arange(1, len(page) + 1), np.ones(len(page), np.int64)
        signals = serving_signals(np.array(page), places, each * time, each * is_layout)
        self.snapshot.counters.add(signals)

    def record(self, reader: Reader, page: Page, seen: Page, opened: Page, time: int) -> Reader:
        done = [(SECOND, article, EventType.IMPRESSION) for article in seen]
        done += [(MINUTE, article, EventType.READ) for article in opened]
        rows = [
            (self.events + count, time + later, article, 0, kind, page.index(article) + 1)
            for count, (later, article, kind) in enumerate(done, 1)
        ]
        self.events += len(rows)
        acts, nobody = np.array(rows, ACT), np.zeros(len(rows), np.int64)
        history = Histories.joined([reader.acts], acts, nobody)
        events = Events([reader.id], nobody, acts, nobody, nobody)
        self.snapshot.counters.add(event_signals(events, history))
        return replace(reader, acts=history.latest(POLICY.remembered_reads).acts)


def clicks(
    serve: Serving, seed: int, readers: int, articles_a_day: int, noticed: float, carries_on: bool
) -> int:
    world = World.of(seed, articles_a_day * (DAYS + 1), readers, DAYS)
    articles = [
        Article(n, id_of(n), time, category=CATEGORIES[n % len(CATEGORIES)])
        for n, time in enumerate(world.published[1:].tolist(), 1)
    ]
    site, total = Site(Snapshot(Catalogue().with_articles(articles))), 0
    fussiness = world.random.random((readers, len(articles) + 1))
    for visit, (who, start) in enumerate(world.visits(readers * DAYS * VISITS_A_DAY)):
        site.refresh(start)
        reader, first = site.readers.get(who) or Reader(f"r{who}"), 0
        for load in range(MOST_LOADS):
            random, time = np.random.default_rng((seed, visit, load)), start + load * 2 * MINUTE
            goes_back, depth = random.random() < GOES_BACK, random.geometric(1 - SCROLLS_ON) - 1
            is_layout = serve is not used_up_by_serving
            query = Query(reader, time, seed=who if is_layout else time)
            page, reader = serve(query, site.snapshot)
            if not page[first:]:
                break
            site.note_served(page, time, is_layout)
            seen = numbers(dict.fromkeys(page[first : first + FIRST_SCREEN + depth]))
            wanted = fussiness[who, seen] < world.chances(who, seen, time)
            opened = seen[wanted & (random.random(len(seen)) < noticed)].tolist()
            reader = site.record(reader, page, seen.tolist(), opened, time)
            total += len(opened)
            if not opened or not goes_back:
                break
            first = page.index(opened[-1]) * carries_on
        site.readers[who] = reader
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--readers", type=int, default=100)
    parser.add_argument("--articles", type=int, nargs="+", default=[15, 60, 200], help="a day")
    parser.add_argument("--noticed", type=float, nargs="+", default=[0.5])
    options = parser.parse_args()
    ways = (tired_by_seeing, used_up_by_serving, never_tired)
    for world in product(options.articles, options.noticed, (True, False)):
        seeds = range(options.seeds)
        layout, *others = np.array(
            [[clicks(way, seed, options.readers, *world) for seed in seeds] for way in ways]
        )
        gains = (
            f"{gain.mean():+6.1%} ({gain.min():+.0%} to {gain.max():+.0%}) over {way.__name__}"
            for way, gain in zip(ways[1:], layout / others - 1, strict=True)
        )
        about = "{:3} articles a day, {:4.0%} noticed, carries on: {!s:5}".format(*world)
        print(about, *gains, sep="  ", flush=True)


if __name__ == "__main__":
    main()
