"""Brings an experiment's count up to date, by measuring again the units that have news."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import polars as pl

from newsrec.experiments import ledger
from newsrec.experiments.lots import Lots
from newsrec.experiments.news import Marks, News, news_of
from newsrec.experiments.units import readers, receivers
from newsrec.experiments.units.window import Window
from newsrec.models import Experiment, ExperimentCount
from newsrec.parts import in_parts
from newsrec.storage.log import erasures

AT_ONCE = 2000  # units in a transaction


class Counting:
    """Measuring a unit twice does no harm, so a turn can stop anywhere."""

    def __init__(self, experiment: Experiment, count: ExperimentCount, now: int) -> None:
        self._count, self._now = count, now
        self._lots, self._window = Lots.of(experiment), Window.of(experiment)
        self._unit = self._lots.design.unit

    def steps(self, until: Marks) -> Iterator[None]:
        """It is up to date once this ends."""
        self._measure(self._newcomers())
        while any(at < until[name] for name, at in self._count.marks.items()):
            news = news_of(self._lots.name, self._count.marks, until)
            self._measure(self._touched(news))
            self._save(marks=news.marks)
            yield
        self._save(as_of=self._now)

    def measure(self, reader_id: str) -> None:
        """At once, for a change that leaves no news."""
        if self._unit == "reader" or ledger.enrolled(self._count, [reader_id]):
            self._measure([reader_id])

    @cached_property
    def _works(self) -> pl.DataFrame:
        return receivers.works_of(self._unit, self._window, self._now)

    def _newcomers(self) -> set[str]:
        """Accounts are fixed at the start, since the arm may decide who is followed later."""
        if self._unit == "reader" or (self._unit == "account" and self._count.as_of):
            return set()
        everyone = receivers.accounts() if self._unit == "account" else self._works["id"]
        ids = set(filter(self._lots.admits, everyone))
        return ids - ledger.enrolled(self._count, ids)

    def _touched(self, news: News) -> set[str]:
        ids = news.ids
        if not self._count.of_people:
            read = pl.col("article").is_in(list(news.articles))
            ids = set(self._works.filter(read | pl.col("id").is_in(list(ids)))["id"])
        return news.entrants | ledger.enrolled(self._count, ids - news.entrants)

    def _measure(self, ids: Iterable[str]) -> None:
        for part in in_parts(sorted(ids), AT_ONCE):
            ledger.enter(self._count, self._lots, self._rows(part))
            # Their rows may have been read just before they were erased or merged.
            for reader_id in erasures.gone_since(part, self._now):
                ledger.forget(reader_id)

    def _rows(self, ids: list[str]) -> pl.DataFrame:
        if self._unit == "reader":
            return readers.measured(ids, self._window, self._lots)
        if self._unit == "account":
            return receivers.measured_accounts(ids, self._window)
        return receivers.measured_works(ids, self._works, self._window)

    def _save(self, **fields: object) -> None:
        vars(self._count).update(fields)
        ExperimentCount.objects.filter(pk=self._count.pk).update(**fields)


def measure_again(reader_id: str, now: int) -> None:
    """In every open count, as after a merge has given the reader another's history."""
    counts = ExperimentCount.objects.filter(closed=False, of_people=True)
    for count in counts.select_related("experiment"):
        if count.experiment:
            Counting(count.experiment, count, now).measure(reader_id)
