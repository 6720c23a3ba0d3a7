"""The three recommenders that exports can use, each of which yields batches of picks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from exposure.newsletters import EXPORTED
from newsrec.base.errors import UserError
from newsrec.base.parts import in_parts
from newsrec.exports import picks, sent
from newsrec.offline.sql_rule import on_site as sql_rule
from newsrec.offline.sql_rule.rule import SqlRule
from newsrec.pages import readers
from newsrec.pages.batch_site import OfflineSite
from newsrec_core.query import Query
from newsrec_core.reader import Reader

_SCORED = pl.Schema({"reader_id": pl.String, "article": pl.Int32, "score": pl.Float64})
PICKS = pl.Schema({**_SCORED, "source": pl.String()})
MOST_PICKS = 10_000
PICKS_AT_ONCE = 200_000
DEEPER = 8  # times as many picks are asked for, while too few of a reader's suit them


class PickBatch(NamedTuple):
    reader_ids: Sequence[str]  # some may have no picks
    picks: pl.DataFrame  # each reader's best first, and maybe with the scores' parts
    asked: Sequence[str]  # the readers whom it deals with, known to the recommender or not


Recommender: TypeAlias = Callable[[OfflineSite, Sequence[str], int], Iterator[PickBatch]]
# Yields these readers' lists, each of up to so many articles.
_Lists: TypeAlias = Callable[[Sequence[str], int], Iterable[pl.DataFrame]]


def by_pipeline(site: OfflineSite, reader_ids: Sequence[str], top: int) -> Iterator[PickBatch]:
    for part in _parts(reader_ids, top):
        earlier = sent.to(part, site)
        rows = [
            (reader.id, pick.article, pick.score, pick.reason.source)
            for reader in readers.current(part, site.policy)
            for pick in picks.personal(
                _query(reader, site, top), site.treatment(reader.id), earlier[reader.id]
            )
        ]
        yield PickBatch(part, pl.DataFrame(rows, PICKS, orient="row"), part)


def by_rules(site: OfflineSite, reader_ids: Sequence[str], top: int) -> Iterator[PickBatch]:
    rule = SqlRule.read()
    for part in sql_rule.batches(reader_ids, top):
        found = _suitable(lambda *asked: sql_rule.picks(rule, site, *asked), site, part, top)
        yield PickBatch(part, found.with_columns(source=pl.lit("sql_rule")), part)


def by_als(site: OfflineSite, reader_ids: Sequence[str], top: int) -> Iterator[PickBatch]:
    from newsrec.offline.als import on_site as als  # here, since it loads SciPy
    from newsrec.offline.als import store

    if (stored := store.latest()) is None:
        raise UserError("ALS has no model yet. Import some reads, then run: newsrec job als")
    model, _ = stored

    def lists(ids: Sequence[str], depth: int) -> Iterator[pl.DataFrame]:
        for some in _parts(ids, depth):
            batches = model.lists(als.folded_in(model, some), site.showable, depth)
            rows = [(id, *entry) for each in batches for id, own in each for entry in own.tolist()]
            yield pl.DataFrame(rows, _SCORED, orient="row")

    for part in _parts(reader_ids, top):
        found = _suitable(lists, site, part, top).with_columns(source=pl.lit("als"))
        yield PickBatch(als.folded_in(model, part).ids, found, part)


def for_everyone(recommender: Recommender) -> Recommender:
    """Returns a recommender that asks the pipeline about those for whom this one has nothing."""

    def batches(site: OfflineSite, reader_ids: Sequence[str], top: int) -> Iterator[PickBatch]:
        for batch in recommender(site, reader_ids, top):
            others = sorted({*batch.asked} - {*batch.picks["reader_id"]})
            more = (each.picks for each in by_pipeline(site, others, top))
            found = pl.concat([batch.picks, *more], how="diagonal_relaxed")
            yield PickBatch(batch.asked, found, batch.asked)

    return recommender if recommender is by_pipeline else batches


def _suitable(
    lists: _Lists, site: OfflineSite, reader_ids: Sequence[str], top: int
) -> pl.DataFrame:
    """Returns the `top` picks that suit each reader, from lists that know little of them."""
    found, depth = [], top
    while True:
        short = []
        for frame in lists(reader_ids, depth):
            frame = frame.with_columns(suits=_suiting(frame, site, top))
            is_short = (pl.len() == depth) & (pl.sum("suits") < top) & (depth < MOST_PICKS)
            frame = frame.with_columns(is_short=is_short.over("reader_id"))
            short += frame.filter("is_short")["reader_id"].unique().to_list()
            kept = frame.filter("suits", ~pl.col("is_short")).drop("suits", "is_short")
            found.append(kept.filter(pl.int_range(pl.len()).over("reader_id") < top))
        if not short:
            return pl.concat(found).sort("reader_id", maintain_order=True)
        reader_ids, depth = short, min(DEEPER * depth, MOST_PICKS)


def _suiting(frame: pl.DataFrame, site: OfflineSite, top: int) -> pl.Series:
    suits, articles = np.zeros(len(frame), bool), frame["article"].to_numpy().astype(np.int32)
    places = dict(frame.with_row_index().group_by("reader_id").agg("index").iter_rows())
    for part in _parts(list(places), top):
        earlier = sent.to(part, site)
        for reader in readers.current(part, site.policy):
            query, theirs = _query(reader, site, top), places[reader.id]
            treatment = site.treatment(reader.id)
            suits[theirs] = picks.suitable(articles[theirs], query, treatment, earlier[reader.id])
    return pl.Series(suits)


def _query(reader: Reader, site: OfflineSite, top: int) -> Query:
    return Query(reader, site.time, limit=top, surface=EXPORTED, **site.filters)


def _parts(reader_ids: Sequence[str], top: int) -> Iterator[list[str]]:
    return in_parts(reader_ids, min(5000, PICKS_AT_ONCE // top + 1))


RECOMMENDERS: dict[str, Recommender] = {"pipeline": by_pipeline, "rules": by_rules, "als": by_als}
