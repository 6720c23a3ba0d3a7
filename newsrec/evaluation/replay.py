"""Answers a file of queries."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import polars as pl

from newsrec.engine import recommend
from newsrec.training.replay.dataset import Dataset
from newsrec.training.replay.timeline import Timeline
from newsrec.training.trainer import Learner
from newsrec_core.arrays import numbers
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.ranker import Ranker


def answer_queries(
    queries: pl.DataFrame, dataset: Dataset, policy: Policy, report: Callable[[float], None]
) -> list[list[str]]:
    """Returns each query's article ids, in the order of the queries."""
    timeline, learner = Timeline(dataset, policy), Learner(dataset, policy)
    answers: list[list[str]] = [[] for _ in range(len(queries))]
    in_order = queries.with_row_index().sort("time", maintain_order=True)
    for done, row in enumerate(in_order.iter_rows(named=True), 1):
        answers[row["index"]] = _answer(row, timeline, learner.model_at(row["time"]), policy)
        report(done / len(queries))
    return answers


def _answer(
    row: dict[str, Any], timeline: Timeline, model: Ranker | None, policy: Policy
) -> list[str]:
    snapshot = replace(timeline.snapshot_at(row["time"]), model=model)
    number_of = snapshot.catalogue.number_of
    given = list(dict.fromkeys(row["candidates"] or ()))
    query = Query(
        reader=timeline.reader_at(row["reader_id"], row["time"]),
        time=row["time"],
        seed=zlib.crc32(f"{row['reader_id']} {row['time']}".encode()),
        device=row["device"],
        region=row["region"],
        candidates=numbers(number_of[id] for id in given if id in number_of) if given else None,
    )
    slate, _ = recommend(query, snapshot, policy)
    unknown = [id for id in given if id not in number_of]
    return [snapshot.catalogue.articles[article].id for article in slate.articles] + unknown
