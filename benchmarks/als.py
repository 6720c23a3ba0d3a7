"""The whole ALS job on a site, beside `implicit`'s own fit and recommend on the same stays.

python -m benchmarks.als [--visitors 1000000] [--articles 5000] [--reads 5]

There are 100 topics, so that all 64 factors have something to learn. Four reads in five are in the
visitor's own topic.
"""

import argparse
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from benchmarks.site import cost_of, show
from newsrec.base import openmp
from newsrec.base.offline_settings import OfflineSettings
from newsrec.offline.als.confidence import confidences, stays
from newsrec_core.arrays import numbers
from newsrec_core.event import EventType
from tests.support.processes import Installation

TOPICS = 100
SETTINGS = OfflineSettings()


def reads_of(visitors: int, articles: int, each: int) -> pl.DataFrame:
    random = np.random.default_rng(0)
    visitor = np.repeat(np.arange(visitors), each)
    own = random.random(len(visitor)) < 0.8
    topic = np.where(own, visitor % TOPICS, random.integers(TOPICS, size=len(visitor)))
    reads = {
        "reader_id": pl.Series(visitor).cast(pl.String).str.zfill(7),
        "article": random.integers(articles // TOPICS, size=len(visitor)) * TOPICS + topic,
        "dwell_seconds": random.lognormal(3 + own, 1).round(),
        "time": 1_700_000_000 + np.arange(len(visitor)) // 10,
    }
    return pl.DataFrame(reads)


def seconds_for_implicit(reads: pl.DataFrame, articles: int) -> float:
    openmp.load()
    from implicit.cpu.als import AlternatingLeastSquares

    acts = reads.with_columns(type=EventType.READ.value, request_id=pl.lit(None, pl.String))
    summed = stays(acts, SETTINGS.last_hit_seconds)
    _, matrix = confidences(summed, numbers(range(articles)), summed["seconds"].median())
    start = perf_counter()
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(SETTINGS.als_factors, iterations=SETTINGS.als_iterations)
        model.fit(matrix, show_progress=False)
        model.recommend(np.arange(matrix.shape[0]), matrix, SETTINGS.als_top)
    return perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=1_000_000)
    parser.add_argument("--articles", type=int, default=5000)
    parser.add_argument("--reads", type=int, default=5, help="of each visitor")
    options = parser.parse_args()
    reads = reads_of(options.visitors, options.articles, options.reads)
    ids = [str(number) for number in range(options.articles)]
    files = {
        "articles": pl.DataFrame({"id": ids, "title": ids}),
        "events": reads.rename({"article": "article_id"}).with_columns(type=pl.lit("read")),
    }
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as home:
        site = Installation(Path(home))
        for kind, rows in files.items():
            rows.write_parquet(path := site.home / f"{kind}.parquet")
            show(f"import {len(rows):,} {kind}", str(cost_of(site, "import", kind, str(path))))
        job = cost_of(site, "job", "als")
    show("job als", f"{job}; {job.output.splitlines()[-1]}")
    plain = seconds_for_implicit(reads, options.articles)
    show("  baseline: implicit", f"{plain:.1f} s, so the job takes {job.seconds / plain:.2f}×")


if __name__ == "__main__":
    main()
