"""All triangles of a simulated graph, and a 1% change merged in, beside a SQL self-join.

python -m benchmarks.triangles [--accounts 1000000] [--follows 20000000] [--in-memory]
"""

import argparse
import resource
import sqlite3
from collections.abc import Callable
from contextlib import closing
from time import perf_counter, process_time
from typing import TypeVar

import numpy as np

from benchmarks.made_up_graph import follows_among, store, temporary_home
from benchmarks.site import show
from newsrec.who_to_follow.graph.triangles import Triangles
from newsrec_core.arrays import Integers

CHANGE = 0.01  # half of it new follows, and half removed ones
SELF_JOIN_SCALE = 50  # times smaller
TABLE = "CREATE TABLE follows (reader INT, other INT, PRIMARY KEY (reader, other)) WITHOUT ROWID"
SELF_JOIN = """
    SELECT COUNT(*) / 3 FROM follows ab
    JOIN follows bc ON bc.reader = ab.other
    JOIN follows ca ON ca.reader = bc.other AND ca.other = ab.reader"""

Result = TypeVar("Result")


def timed(label: str, work: Callable[[], Result]) -> tuple[Result, float]:
    """Returns the CPU time too, which is this process's alone."""
    wall, cpu = perf_counter(), process_time()
    result = work()
    wall, cpu = perf_counter() - wall, process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    show(label, f"{cpu:6.2f} s of CPU, {wall:6.2f} s, peak so far {peak:.2f} GB")
    return result, cpu


def beside_a_self_join(accounts: int, count: int) -> None:
    follows = follows_among(accounts, count)
    Triangles.of(follows, accounts + 1).changed(follows[:1], follows[1:2])  # loads the kernels
    ours, _ = timed(f"{count:,} follows: ours", lambda: Triangles.of(follows, accounts + 1))
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(TABLE)
        pairs = (divmod(key, 2**32) for key in follows.tolist())
        database.executemany("INSERT INTO follows VALUES (?, ?)", pairs)
        joined, _ = timed("  baseline: SQLite", lambda: database.execute(SELF_JOIN).fetchone())
    assert joined == (ours.total,)


def in_memory(accounts: int, follows: Integers, begun: Integers, ended: Integers) -> int:
    night, full = timed("in memory: all triangles", lambda: Triangles.of(follows, accounts + 1))
    (day, _), merge = timed("in memory: the change", lambda: night.changed(begun, ended))
    show("  triangles; the change's share", f"{night.total:,}; {merge / full:.1%}")
    assert np.array_equal(day.counts, Triangles.of(day.following.keys(), accounts + 1).counts)
    return day.total


def in_the_stores(accounts: int, follows: Integers, begun: Integers, ended: Integers) -> int:
    with temporary_home() as home:
        from newsrec.base.parts import in_parts
        from newsrec.social import changes
        from newsrec.who_to_follow import graph_updates
        from newsrec.who_to_follow.graph import reading
        from newsrec.who_to_follow.pipeline import suggest
        from newsrec.who_to_follow.query import SuggestionQuery
        from newsrec_core.policy import Policy

        timed("filling SQLite", lambda: store(home, accounts, follows))
        night = reading.end()
        timed("the whole night's job", lambda: graph_updates.in_full(night))
        _, full = timed(
            "from SQL to MongoDB: all triangles", lambda: graph_updates.all_triangles(night)
        )
        wanted = (
            changes.RelationChange(f"r{key >> 32}", f"r{key % 2**32}", stands=stands)
            for keys, stands in ((ended, False), (begun, True))
            for key in keys.tolist()
        )
        timed(
            "writing the change", lambda: [*map(changes.apply, in_parts(wanted, changes.AT_ONCE))]
        )
        day, merge = timed(
            "from SQL to MongoDB: the change", lambda: graph_updates.merged(reading.end())
        )
        show("  the change's share", f"{merge / full:.1%}")

        times = []
        for number in np.random.default_rng(0).integers(1, accounts, 500).tolist():
            start = perf_counter()
            assert suggest(SuggestionQuery(number, 0, Policy()), 10)
            times.append((perf_counter() - start) * 1000)
        median, p95 = np.percentile(times, [50, 95])
        show("one reader's suggestions", f"median {median:.0f} ms, p95 {p95:.0f} ms")
        return day.total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accounts", type=int, default=1_000_000)
    parser.add_argument("--follows", type=int, default=20_000_000)
    parser.add_argument("--in-memory", action="store_true", help="leave the stores out")
    options = parser.parse_args()
    accounts, count = options.accounts, options.follows
    beside_a_self_join(accounts // SELF_JOIN_SCALE, count // SELF_JOIN_SCALE)
    follows, half = follows_among(accounts, count), round(count * CHANGE / 2)
    ended = np.random.default_rng(0).choice(follows, half, replace=False)
    drawn = np.random.default_rng(0).permutation(follows_among(accounts, 2 * half, seed=1))
    begun = drawn[follows.take(follows.searchsorted(drawn), mode="clip") != drawn][:half]
    show("follows; begun; ended", f"{len(follows):,}; {len(begun):,}; {len(ended):,}")
    total = in_memory(accounts, follows, begun, ended)
    assert options.in_memory or in_the_stores(accounts, follows, begun, ended) == total


if __name__ == "__main__":
    main()
