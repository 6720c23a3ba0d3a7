"""What trials of new articles gain and cost, when the engine's own pages make all the clicks.

python -m benchmarks.exploration [--seeds 6] [--pages 8000] [--shares 0 0.1 0.2]

It runs with the weighted score, and with a ranker that is trained daily. A good article is one of
the most appealing fifth, and has been found once it has 10 reads. After ± is the standard error.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from itertools import groupby, islice, product
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.stats import sem

from benchmarks.world import START, Row, World
from exposure.history import Histories
from exposure.position import click_rates
from exposure.served import with_page
from exposure.signals import event_signals
from hotlist.values import hot_ranking
from newsrec.engine import recommend
from newsrec.files.columns import EVENTS
from newsrec.files.frames import schema_of
from newsrec.storage.log.event_rows import TYPE_NUMBERS
from newsrec.training.trainer import Trainer
from newsrec_core.arrays import numbers
from newsrec_core.event import ACT, Events
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import DAY, HOUR

FOUND_READS = 10
PAGES_A_BATCH = 10


class Outcome(NamedTuple):
    found_in_6_hours: float  # the share of good articles
    found_in_a_day: float
    clicks_a_page: float


class ClosedLoop:
    def __init__(self, world: World, policy: Policy) -> None:
        self._world, self._policy = world, policy
        self._snapshot = Snapshot(world.dataset(world.log(0)).catalogue)
        self._readers: dict[int, Reader] = {}
        self._sequence = 0
        self._log: list[Row] = []
        self.read_times: dict[int, list[int]] = defaultdict(list)

    def run(self, pages: int) -> None:
        for day, visits in groupby(self._world.visits(pages), lambda visit: visit[1] // DAY):
            if self._policy.learn:
                self._train(day * DAY)
            while batch := list(islice(visits, PAGES_A_BATCH)):
                self._apply([(who, row) for who, time in batch for row in self._visit(who, time)])

    def _train(self, time: int) -> None:
        dataset = self._world.dataset(pl.DataFrame(self._log, schema_of(EVENTS)))
        training = Trainer(dataset, self._policy).train(time, self._snapshot.model)
        if training and training.goes_live:
            self._snapshot = replace(self._snapshot, model=training.model)

    def _visit(self, who: int, time: int) -> list[Row]:
        reader = self._readers.get(who) or Reader(str(who))
        page = recommend(Query(reader, time, seed=time), self._snapshot, self._policy)[0].articles
        served = with_page(reader.served, page, time, self._policy)
        self._readers[who] = replace(reader, served=served)
        return list(self._world.react(who, numbers(page), time))

    def _apply(self, rows: list[tuple[int, Row]]) -> None:
        self._log += [row for _, row in rows]
        acts = np.array([self._act(row) for _, row in rows], ACT)
        actors, owner = np.unique([who for who, _ in rows], return_inverse=True)
        readers = [self._readers[who] for who in actors]
        histories = Histories.joined([reader.acts for reader in readers], acts, owner)
        nowhere = np.zeros(len(acts), np.int64)
        events = Events([reader.id for reader in readers], owner, acts, nowhere, nowhere)
        self._snapshot.counters.add(event_signals(events, histories))
        kept = histories.latest(self._policy.remembered_reads).split(len(actors))
        for who, reader, history in zip(actors, readers, kept, strict=True):
            self._readers[who] = replace(reader, acts=history)
        article_counters, now = self._snapshot.counters.by_article, int(acts["time"].max())
        hot = hot_ranking(self._snapshot.catalogue, article_counters.readers, now, self._policy)
        self._snapshot = replace(self._snapshot, hot=hot, click_rates=click_rates(article_counters))

    def _act(self, row: Row) -> tuple[int, ...]:
        article, self._sequence = int(row["article_id"]), self._sequence + 1
        if row["type"] == "read":
            self.read_times[article].append(row["time"])
        kind = TYPE_NUMBERS[row["type"]]
        return self._sequence, row["time"], article, 0, kind, row.get("position", 0)


def outcome(seed: int, share: float, learn: bool, pages: int, articles: int = 400) -> Outcome:
    world = World.of(seed, articles, readers=pages // 2, days=4, taste=2)
    loop = ClosedLoop(world, Policy(fresh_share=share, learn=learn, training_clicks=4000))
    loop.run(pages)
    had_a_day = (world.published > START + DAY) & (world.published < START + (world.days - 1) * DAY)
    good = np.flatnonzero(had_a_day & (world.appeal > np.quantile(world.appeal, 0.8)))
    found_at = [[*loop.read_times[article][FOUND_READS - 1 :], np.inf][0] for article in good]
    waits = found_at - world.published[good]
    clicks = sum(map(len, loop.read_times.values()))
    hours = waits / HOUR
    return Outcome(np.mean(hours < 6), np.mean(hours < 24), clicks / pages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--pages", type=int, default=8000)
    parser.add_argument("--shares", type=float, nargs="+", default=[0, 0.1, 0.2])
    options = parser.parse_args()
    print("ranker    share  found in 6 hours  in a day      clicks a page")
    for learn, share in product((False, True), options.shares):
        runs = [outcome(seed, share, learn, options.pages) for seed in range(options.seeds)]
        soon, later, clicks = (
            f"{np.mean(each):.2f} ± {sem(each):.2f}" for each in zip(*runs, strict=True)
        )
        ranker = "trained" if learn else "weighted"
        print(f"{ranker:10}{share:<7}{soon:18}{later:14}{clicks}", flush=True)


if __name__ == "__main__":
    main()
