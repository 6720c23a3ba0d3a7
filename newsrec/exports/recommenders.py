"""The three recommenders that exports can use, each of which yields batches of picks."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from newsrec.base.errors import UserError
from newsrec.base.parts import in_parts
from newsrec.engine import recommend
from newsrec.offline.als import on_site as als
from newsrec.offline.als import store
from newsrec.offline.sql_rule import on_site as sql_rule
from newsrec.offline.sql_rule.rule import SqlRule
from newsrec.pages import readers
from newsrec.pages.batch_site import OfflineSite
from newsrec_core.arrays import Records
from newsrec_core.query import Query

PICKS = pl.Schema({"reader_id": pl.String, "article": pl.Int32, "score": pl.Float64})
PICKS_AT_ONCE = 200_000


class PickBatch(NamedTuple):
    reader_ids: Sequence[str]  # some may have no picks
    picks: pl.DataFrame  # each reader's best first, and maybe with the scores' parts
    asked: int  # how many readers it deals with, known to the recommender or not


def by_pipeline(site: OfflineSite, reader_ids: Sequence[str], top: int) -> Iterator[PickBatch]:
    for part in _parts(reader_ids, top):
        rows = []
        for reader in readers.current(part, site.policy):
            slate, _ = recommend(Query(reader, site.time, limit=top), site.snapshot, site.policy)
            rows += [(reader.id, pick.article, pick.score) for pick in slate.picks]
        yield PickBatch(part, pl.DataFrame(rows, PICKS, orient="row"), len(part))


def by_rules(site: OfflineSite, reader_ids: Sequence[str], top: int) -> Iterator[PickBatch]:
    batches = sql_rule.picks(SqlRule.read(), site, reader_ids, top)
    for picks, part in zip(batches, sql_rule.batches(reader_ids, top), strict=True):
        yield PickBatch(part, picks, len(part))


def by_als(site: OfflineSite, reader_ids: Sequence[str], top: int) -> Iterator[PickBatch]:
    if (stored := store.latest()) is None:
        raise UserError("ALS has no model yet. Import some reads, then run: newsrec job als")
    model, _ = stored
    for part in _parts(reader_ids, top):
        visitors = als.folded_in(model, part)
        lists = [each for batch in model.lists(visitors, site.showable, top) for each in batch]
        rows = [(id, *entry) for id, own in _as_chosen(site, lists) for entry in own.tolist()]
        yield PickBatch(visitors.ids, pl.DataFrame(rows, PICKS, orient="row"), len(part))


def _as_chosen(
    site: OfflineSite, lists: list[tuple[str, Records]]
) -> Iterator[tuple[str, Records]]:
    """Yields each reader's list without the articles whose labels they have turned off."""
    choices = readers.choices_of([id for id, _ in lists])
    labelled = site.snapshot.catalogue.labelled
    for reader_id, entries in lists:
        off = np.zeros(len(entries), bool)
        for facet, value, level in choices.get(reader_id, ()):
            off |= labelled(entries["article"], facet, value) & (level == "off")
        yield reader_id, entries[~off]


def _parts(reader_ids: Sequence[str], top: int) -> Iterator[list[str]]:
    return in_parts(reader_ids, min(5000, PICKS_AT_ONCE // top + 1))


RECOMMENDERS: dict[str, Callable[[OfflineSite, Sequence[str], int], Iterator[PickBatch]]] = {
    "pipeline": by_pipeline,
    "rules": by_rules,
    "als": by_als,
}
