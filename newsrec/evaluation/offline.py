"""Remakes the lists that a reader would have had from the SQL rule, hourly, and ALS, nightly."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from hotlist.values import hot_ranking
from newsrec.base.config import config
from newsrec.offline.als.confidence import stays
from newsrec.offline.als.model import Model, fit
from newsrec.offline.sql_rule import inputs
from newsrec.offline.sql_rule.rule import SqlRule
from newsrec.offline.sql_rule.scratch_database import ScratchDatabase
from newsrec.storage.log import acts, relevances
from newsrec.training.decisions import Decision
from newsrec.training.replay.dataset import Dataset
from newsrec_core.arrays import Integers, Numbers, numbers
from newsrec_core.policy import Policy
from newsrec_core.snapshot import RankedList, Snapshot
from newsrec_core.time import DAY

METHODS = {"sql_rule": "The SQL rule", "als": "Dwell-time ALS"}
LENGTH = 20  # so that ten are left after what was read since


class OfflineLists:
    def __init__(self, dataset: Dataset, policy: Policy, database: ScratchDatabase) -> None:
        self._dataset, self._policy, self._database = dataset, policy, database
        self._rule, self._labels = SqlRule.read(), inputs.labels_of(dataset.catalogue)
        self._by_reader = np.argsort(dataset.events.reader, kind="stable")
        self._starts = np.cumsum([0, *map(len, dataset.acts)])
        self._night: tuple[int, Model | None] | None = None
        self._counters, self._counted = Snapshot(dataset.catalogue).counters.by_article, 0

    def lists_for(
        self, tested: Sequence[Decision], hour: int
    ) -> Iterator[tuple[Decision, dict[str, Numbers]]]:
        """Yields each of an hour's decisions with each source's list. Ask in order of time."""
        readers = self._dataset.events.reader[[decision.event for decision in tested]].tolist()
        by_source = self._lists_at(hour, sorted(set(readers))).items()
        for decision, reader in zip(tested, readers, strict=True):
            yield decision, {name: lists.get(str(reader), numbers()) for name, lists in by_source}

    def _lists_at(self, time: int, readers: list[int]) -> dict[str, dict[str, Numbers]]:
        catalogue, settings = self._dataset.catalogue, config().offline
        events = np.concatenate([self._by_reader[slice(*self._starts[r : r + 2])] for r in readers])
        theirs = self._acts(events[self._dataset.times[events] < time])
        showable = catalogue.everything.as_of(time)
        showable = showable[(catalogue.expires[showable] > time) & ~catalogue.sponsored[showable]]
        hot = self._hot_at(time)
        article_tables = inputs.article_tables(catalogue, self._labels, showable, {}, hot, time)
        reader_tables = inputs.reader_tables(theirs, relevances.SCHEMA.to_frame(), self._labels)
        picks = self._database.run(self._rule, article_tables, reader_tables, LENGTH)
        by_rule = picks.group_by("reader_id").agg("article").iter_rows()
        lists = {"sql_rule": {id: numbers(best) for id, best in by_rule}, "als": {}}
        if model := self._model_at(time):
            visitors = model.fold_in(stays(theirs, settings.last_hit_seconds))
            for batch in model.lists(visitors, showable, LENGTH):
                lists["als"] |= {id: entries["article"] for id, entries in batch}
        return lists

    def _hot_at(self, time: int) -> RankedList:
        """Returns the hot list, which needs only the articles' counters and no whole timeline."""
        start, self._counted = self._counted, int(self._dataset.times.searchsorted(time))
        signals = self._dataset.signals[start : self._counted]
        self._counters.add(signals[signals["article"] < len(self._counters.readers)])
        return hot_ranking(self._dataset.catalogue, self._counters.readers, time, self._policy)

    def _model_at(self, time: int) -> Model | None:
        if self._night is None or self._night[0] != time // DAY:
            settings, end = config().offline, self._dataset.times.searchsorted(time - time % DAY)
            earlier = stays(self._acts(np.arange(end)), settings.last_hit_seconds)
            fitted = fit(earlier, numbers(self._dataset.catalogue.articles), settings)
            self._night = time // DAY, fitted[0] if fitted else None
        return self._night[1]

    def _acts(self, events: Integers) -> pl.DataFrame:
        """Returns the events as acts, with numbers for reader ids and positions for request ids."""
        rows = self._dataset.events.acts[events]
        columns = (
            self._dataset.events.reader[events],
            *(rows[n] for n in ("article", "type", "time", "position", "dwell")),
        )
        frame = pl.DataFrame(dict(zip(acts.TIMED_SCHEMA, columns, strict=True)))
        known = frame.with_columns(pl.col("request_id", "dwell_seconds").replace(0, None))
        return known.cast(acts.TIMED_SCHEMA)
