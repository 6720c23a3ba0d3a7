"""The SQL rule beside the plain cross join, and then as a whole job on a site.

python -m benchmarks.sql_rule [--readers 300000] [--articles 5000] [--compared 10000]

Readers have seen 5 articles each. In the dense world they have a relevance for each of 6 categories
and 6 publishers; in the sparse one, for about 7 of 20 of either. The site is of the dense kind.
"""

import argparse
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
import polars as pl
from polars.testing import assert_frame_equal

from benchmarks import rule_world
from benchmarks.site import cost_of, show
from newsrec.base.offline_settings import OfflineSettings
from newsrec.offline.sql_rule.inputs import ArticleTables, ReaderTables
from newsrec.offline.sql_rule.rule import SHIPPED, SqlRule
from newsrec.offline.sql_rule.scratch_database import scratch_database
from tests.support.processes import Installation

WORLDS = {"dense": (6, 60), "sparse": (20, 8)}  # labels, and a reader's draws among them
TOP = 5


def world(name: str, readers: int, articles: int) -> tuple[ArticleTables, ReaderTables]:
    random, (labels, each) = np.random.default_rng(0), WORLDS[name]
    stock = rule_world.stock(random, articles, labels, scores=1000)
    draws = {"category": each, "publisher": each, "seen": 5}
    return stock, rule_world.audience(random, readers, articles, labels, **draws)


def compare(name: str, readers: int, articles: int) -> None:
    inputs, picks, seconds = world(name, readers, articles), [], []
    for rule in (SqlRule.read(SHIPPED), rule_world.CROSS_JOIN):
        with scratch_database(OfflineSettings(rule_seconds=3600)) as database:
            database.run(rule, *world(name, 1, 1), TOP)  # so that neither pays for loading DuckDB
            start = perf_counter()
            picks.append(database.run(rule, *inputs, TOP))
            seconds.append(perf_counter() - start)
    assert_frame_equal(*picks)
    show(f"the rule, {readers:,} readers, {name}", f"{seconds[0]:.1f} s")
    show("  baseline: the cross join", f"{seconds[1]:.1f} s, {seconds[1] / seconds[0]:.1f}×")


def on_a_site(readers: int, articles: int) -> None:
    stock, audience = world("dense", readers, articles)
    seen = audience.seen.select("reader_id", article_id="article", type=pl.lit("impression"))
    files = {
        "articles": stock.articles.select("id", "category", "publisher", "score", title="id"),
        "relevances": audience.relevances,
        "events": seen,
    }
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as home:
        site = Installation(Path(home))
        for kind, rows in files.items():
            rows.write_parquet(path := site.home / f"{kind}.parquet")
            show(f"import {len(rows):,} {kind}", str(cost_of(site, "import", kind, str(path))))
        show(f"job sql_rule, {readers:,} readers", str(cost_of(site, "job", "sql_rule")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=300_000)
    parser.add_argument("--articles", type=int, default=5000)
    parser.add_argument("--compared", type=int, default=10_000, help="readers, for the cross join")
    options = parser.parse_args()
    for name in WORLDS:
        compare(name, options.compared, options.articles)
    if options.readers:
        on_a_site(options.readers, options.articles)


if __name__ == "__main__":
    main()
