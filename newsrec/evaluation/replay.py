"""Answers a file of queries."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeAlias

import polars as pl

from newsrec.base.parts import in_parts
from newsrec.engine import recommend
from newsrec.training.replay.dataset import Dataset
from newsrec.training.replay.replayer import BATCH, on_two_cores
from newsrec.training.replay.timeline import Timeline
from newsrec.training.trainer import Learner
from newsrec_core.arrays import numbers
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.ranker import Ranker
from newsrec_core.time import HOUR

_Row: TypeAlias = dict[str, Any]


def answer_queries(
    queries: pl.DataFrame, dataset: Dataset, policy: Policy, report: Callable[[float], None]
) -> list[list[str]]:
    """Returns each query's article ids, in the order of the queries."""
    in_order = queries.with_row_index().sort("time", maintain_order=True)
    answers: list[list[str]] = [[] for _ in range(len(queries))]
    with on_two_cores(dataset, policy) as replayer:
        learner = Learner(replayer)
        batches = (
            (learner.model_at(hour * HOUR), rows)
            for hour, its in groupby(in_order.iter_rows(named=True), lambda r: r["time"] // HOUR)
            for rows in in_parts(its, BATCH)
        )
        found = zip(in_order["index"], replayer.map(_answers, batches), strict=True)
        for done, (index, answer) in enumerate(found, 1):
            answers[index] = answer
            report(done / len(queries))
    return answers


def _answers(timeline: Timeline, batch: tuple[Ranker | None, Sequence[_Row]]) -> list[list[str]]:
    model, rows = batch
    return [_answer(row, timeline, model) for row in rows]


def _answer(row: _Row, timeline: Timeline, model: Ranker | None) -> list[str]:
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
    slate, _ = recommend(query, snapshot, timeline.policy)
    unknown = [id for id in given if id not in number_of]
    return [snapshot.catalogue.articles[article].id for article in slate.articles] + unknown
