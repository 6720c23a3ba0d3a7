"""Brings an experiment's count up to date, by measuring again the units that have changed."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import polars as pl

from newsrec.base.parts import in_parts
from newsrec.experiments import unit_stats
from newsrec.experiments.changed_units import ChangedUnits, Marks, next_changes
from newsrec.experiments.units import conversions, readers, receivers
from newsrec.experiments.units.window import Window
from newsrec.models import Experiment, ExperimentCount
from newsrec.policy.assignment import Assignment
from newsrec.storage.log import erasures

AT_ONCE = 2000  # units in a transaction


class CountUpdater:
    """The updater of one count. Measuring a unit twice does no harm, so it can stop anywhere."""

    def __init__(self, experiment: Experiment, count: ExperimentCount, now: int) -> None:
        self._count, self._now = count, now
        self._assignment, self._window = Assignment.of(experiment), Window.of(experiment)
        self._unit = self._assignment.design.unit

    def steps(self, until: Marks) -> Iterator[None]:
        """Brings the count up to `until`, and yields after each batch."""
        self._measure(self._newcomers())
        while any(at < until[name] for name, at in self._count.marks.items()):
            changed = next_changes(self._assignment.name, self._count.marks, until)
            self._measure(self._touched(changed))
            self._save(marks=changed.marks)
            yield
        self._save(as_of=self._now)

    def measure(self, reader_id: str) -> None:
        """Measures one reader now, for a change that leaves no row in the log or the graph."""
        if self._unit == "reader" or unit_stats.enrolled(self._count, [reader_id]):
            self._measure([reader_id])

    @cached_property
    def _works(self) -> pl.DataFrame:
        return receivers.works_of(self._unit, self._window, self._now)

    def _newcomers(self) -> set[str]:
        """Returns units to enrol. Accounts enrol only at the start: arms affect who is followed."""
        if self._unit == "reader" or (self._unit == "account" and self._count.as_of):
            return set()
        everyone = receivers.accounts() if self._unit == "account" else self._works["id"]
        ids = set(filter(self._assignment.admits, everyone))
        return ids - unit_stats.enrolled(self._count, ids)

    def _touched(self, changed: ChangedUnits) -> set[str]:
        ids = changed.ids
        if not self._count.of_people:
            credited = conversions.in_question(ids, self._window.since, self._window.until)
            read = pl.col("article").is_in(list(changed.articles | credited))
            ids = set(self._works.filter(read | pl.col("id").is_in(list(ids)))["id"])
        return changed.entrants | unit_stats.enrolled(self._count, ids - changed.entrants)

    def _measure(self, ids: Iterable[str]) -> None:
        for part in in_parts(sorted(ids), AT_ONCE):
            unit_stats.store_rows(self._count, self._assignment, self._rows(part))
            # Their rows may have been read just before they were erased or merged.
            for reader_id in erasures.gone_since(part, self._now):
                unit_stats.forget(reader_id)

    def _rows(self, ids: list[str]) -> pl.DataFrame:
        if self._unit == "reader":
            return readers.measured(ids, self._window, self._assignment)
        if self._unit == "account":
            return receivers.measured_accounts(ids, self._window)
        return receivers.measured_works(ids, self._works, self._window)

    def _save(self, **fields: object) -> None:
        vars(self._count).update(fields)
        ExperimentCount.objects.filter(pk=self._count.pk).update(**fields)


def measure_again(reader_id: str, now: int) -> None:
    """Measures a reader again in every open count, as is needed after a merge."""
    counts = ExperimentCount.objects.filter(closed=False, of_people=True)
    for count in counts.select_related("experiment"):
        if count.experiment:
            CountUpdater(count.experiment, count, now).measure(reader_id)
