"""How well the ranking does as a site grows, on a real log that is thinned to fewer readers.

python -m benchmarks.small_sites ARTICLES EVENTS [SIZE ...]

For each size it draws readers until their events number so many, and predicts the last fifth of
their reads. A small log has few of those, so it is drawn again with other readers.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from newsrec import engine
from newsrec.articles.fields import ARTICLES
from newsrec.evaluation import baselines
from newsrec.files.columns import EVENTS
from newsrec.management.files import FileReader
from newsrec.training.decisions import decision_events, sampled
from newsrec.training.replay.dataset import Dataset, as_logged, dataset_from_rows
from newsrec.training.replay.replayer import Replayer
from newsrec.training.replay.timeline import Timeline
from newsrec.training.trainer import Learner
from newsrec_core.policy import Policy
from ranking import filters

SIZES = (100, 300, 1000, 3000, 10_000, 30_000, 100_000)
CLICKS = 3000  # that are predicted for each size, at the least
ROWS = ("newsrec", "untrained", *baselines.ROWS)
TOP = 10


def thinned(events: pl.DataFrame, size: int) -> Iterator[pl.DataFrame]:
    """Yields logs of about `size` events, each with all the events of different readers."""
    readers = (
        events.group_by("reader_id")
        .len()
        .sort("reader_id")
        .sample(fraction=1, shuffle=True, seed=0)
    )
    readers = readers.select("reader_id", log=pl.col("len").cum_sum() // size)
    events = events.join(readers.filter(pl.col("log") < 2 * CLICKS // size * 5 + 5), on="reader_id")
    for _, log in sorted(events.partition_by("log", as_dict=True, include_key=False).items()):
        yield log


def reciprocal_ranks(dataset: Dataset, policy: Policy) -> Iterator[list[float]]:
    """Yields each of `ROWS`' reciprocal rank for each of the latest reads."""
    timeline, learner = Timeline(dataset, policy), Learner(Replayer(dataset, policy))
    latest = decision_events(dataset)
    latest = latest[len(latest) * 4 // 5 :]
    for event in sampled(latest, CLICKS / max(len(latest), 1)).tolist():
        time, clicked = int(dataset.times[event]), dataset.signals["article"][event]
        query, snapshot = timeline.query_at(event, time), timeline.snapshot_at(time)
        pages = [
            engine.recommend(query, replace(snapshot, model=model), policy)[0].articles
            for model in (learner.model_at(time), None)
        ]
        context = engine.context_for(query, snapshot, policy)
        pool = filters.keep(context, baselines.recalled(context), engine.FILTERS)
        pool = pool[np.argsort(-dataset.catalogue.published[pool])]  # which breaks ties
        pages += pool[np.argsort(-baselines.scores(context, pool), kind="stable")[:, :TOP]].tolist()
        yield [1 / (page.index(clicked) + 1) if clicked in page else 0 for page in pages]


def main(articles_file: str, events_file: str, *sizes: str) -> None:
    files = FileReader("UTC", "utf-8")
    articles = files.read(Path(articles_file), ARTICLES)
    events = files.read(Path(events_file), EVENTS)
    catalogue = dataset_from_rows(articles, events.clear()).catalogue
    ids = pl.Series(sorted(catalogue.number_of))
    print("| Events | Best baseline | Weighted score | With training | Ratio |")
    for size in [int(size) for size in sizes] or SIZES:
        ranks: list[list[float]] = []
        for log in thinned(events, size):
            ranks += reciprocal_ranks(Dataset.of(catalogue, as_logged(log, ids)), Policy())
            if len(ranks) >= CLICKS * 0.95:
                break
        ours, untrained, *simple = np.mean(ranks, axis=0)
        figures = f"{max(simple):.3f} | {untrained:.3f} | {ours:.3f} | {ours / max(simple):.2f}"
        print(f"| {size:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
