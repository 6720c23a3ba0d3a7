"""The subscriptions that the aim of subscriptions gains, in a closed-loop simulation.

python -m benchmarks.subscriptions [--seeds 100 116] [--readers 2000] [--shares 1 2 5]

No public log has subscriptions, so the readers are those of `paying_world`. The engine starts
knowing nothing, and learns only from its own pages. Each way of serving meets the same readers at
the same times. A fixed share gives so many of a page's ten slots to paid articles, evenly spaced,
and fills both kinds by the default aim.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np
from scipy import stats

from benchmarks.paying_world import PAGE, Act, PayingWorld
from benchmarks.world import CATEGORIES, id_of
from exposure.funnel_steps import Paywall
from exposure.history import Histories
from exposure.position import click_rates
from exposure.signals import event_signals
from hotlist.values import hot_ranking
from newsrec import engine
from newsrec_core.arrays import Numbers, numbers
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import ACT, Events
from newsrec_core.policy import Aim, Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import HOUR

Way = Aim | int  # an aim, or a number of paid slots


class Site:
    """What the engine knows, as one way of serving has left it."""

    def __init__(self, world: PayingWorld, way: Way) -> None:
        articles = [
            Article(n, id_of(n), time, category=CATEGORIES[n % 4], paywalled=bool(world.paid[n]))
            for n, time in enumerate(world.news.published[1:].tolist(), 1)
        ]
        self._snapshot = Snapshot(Catalogue().with_articles(articles))
        self._readers = [Reader(f"r{number}") for number in range(len(world.pays))]
        self._policy = Policy("engagement" if isinstance(way, int) else way)
        self._paid_slots, self._events = way if isinstance(way, int) else None, 0

    def page(self, who: int, time: int) -> Numbers:
        query, slots = Query(self._readers[who], time, seed=time, limit=PAGE), self._paid_slots
        if slots is None:
            [slate] = engine.layout([engine.Module("all")], query, self._snapshot, self._policy)
            return numbers(slate.articles)
        modules = [
            engine.Module(str(paid), options={"paywalled": paid, "limit": limit})
            for paid, limit in ((True, slots), (False, PAGE - slots))
            if limit
        ]
        slates = engine.layout(modules, query, self._snapshot, self._policy)
        places = [((n + 0.5) / len(s.picks), a) for s in slates for n, a in enumerate(s.articles)]
        return numbers(article for _, article in sorted(places))

    def record(self, done: list[tuple[int, Act]], time: int) -> None:
        acts = np.array([(self._events + n, *act) for n, (_, act) in enumerate(done, 1)], ACT)
        self._events += len(acts)
        who, owners = np.unique([reader for reader, _ in done], return_inverse=True)
        histories = Histories.joined([self._readers[each].acts for each in who], acts, owners)
        events = Events(list(map(str, who)), owners, acts, 0 * owners, 0 * owners)
        catalogue, counters = self._snapshot.catalogue, self._snapshot.counters
        signals = event_signals(events, histories, paywall=Paywall(catalogue.paywalled.take))
        signals["category"] = catalogue.category.hashes[catalogue.category.of[acts["article"]]]
        counters.add(signals)
        kept = histories.latest(self._policy.remembered_reads).split(len(who))
        for each, own in zip(who, kept, strict=True):
            self._readers[each] = replace(self._readers[each], acts=own)
        hot = hot_ranking(catalogue, counters.by_article.readers, time, self._policy)
        rates = click_rates(counters.by_article)
        self._snapshot = replace(self._snapshot, hot=hot, click_rates=rates)


def lived(world: PayingWorld, way: Way) -> PayingWorld:
    """Returns the world after all its visits. A subscriber's no longer matter, so aren't made."""
    site = Site(world, way)
    for hour, visits in groupby(world.visits, lambda visit: visit[0] // HOUR):
        done = [
            (who, act)
            for time, who in visits
            if not world.is_gone[who] and not world.pays[who]
            for act in world.visit(who, site.page(who, time), time)
        ]
        if done:
            site.record(done, (hour + 1) * HOUR)
    return world


def _outcomes(readers: int, days: int, ways: list[Way], seed: int) -> list[tuple[float, int]]:
    worlds = (lived(PayingWorld.of(seed, readers, days), way) for way in ways)
    return [(world.subscriptions, world.reads) for world in worlds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=[100, 116], metavar=("FIRST", "END"))
    parser.add_argument("--readers", type=int, default=2000)
    parser.add_argument("--days", type=int, default=45)
    parser.add_argument("--shares", type=int, nargs="*", default=[1, 2, 5], help="tenths")
    options = parser.parse_args()
    ways: list[Way] = ["subscriptions", "clicks", "engagement", *options.shares]
    print("seed", *(f"{way:>13}" for way in ways))
    found = []
    seeds, of_seed = range(*options.seeds), partial(_outcomes, options.readers, options.days, ways)
    with ProcessPoolExecutor() as pool:
        for seed, outcomes in zip(seeds, pool.map(of_seed, seeds), strict=True):
            found.append(outcomes)
            print(f"{seed:4}", *(f"{sold:13.1f}" for sold, _ in outcomes), flush=True)
    sold, reads = np.array(found).T
    rivals = {
        f"{way} paid in ten" if isinstance(way, int) else way: row
        for way, row in zip(ways[1:], sold[1:], strict=True)
    }
    if options.shares:
        rivals["each world's best share"] = sold[3:].max(axis=0)
    for name, theirs in rivals.items():
        print(f"Subscriptions over {name}: {_gain(sold[0], theirs)}")
    print(f"Free reads over engagement: {_gain(reads[0], reads[2])}")


def _gain(ours: np.ndarray, theirs: np.ndarray) -> str:
    """Returns the geometric mean of the worlds' gains, with its 95% interval."""
    logs = np.log(ours / theirs)
    margin = stats.t.ppf(0.975, len(logs) - 1) * stats.sem(logs)
    mean, low, high = np.expm1(logs.mean() + np.array((0, -margin, margin)))
    return f"{mean:+.1%} ({low:+.1%} to {high:+.1%}), ahead in {sum(logs > 0)} of {len(logs)}"


if __name__ == "__main__":
    main()
