"""A reader's arm and figures in each experiment that still counts them."""

from newsrec.base import clock
from newsrec.experiments import counting, unit_stats
from newsrec.models import ExperimentUnit
from newsrec.storage.reader_data import Phase, table


def _merge(source: str, target: str) -> None:
    unit_stats.forget(source)
    counting.measure_again(target, clock.now())


PERSONAL_DATA = (
    table(
        ExperimentUnit,
        lambda reader_id: {"experiments": unit_stats.of_reader(reader_id)},
        "unit_id",
        erase=unit_stats.forget,
        merge=_merge,
        phase=Phase.LATE,
    ),
)
