"""Keeps each unit's row, and each arm's moments in step with those rows."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from django.db import transaction

from newsrec.experiments import modules
from newsrec.experiments.metrics import COLUMNS
from newsrec.models import ExperimentCount, ExperimentUnit
from newsrec.policy.assignment import Assignment
from newsrec.storage import sql
from newsrec_core.arrays import Floats

_ROW = np.dtype("<i4")


def moments_of(count: ExperimentCount, arm: str) -> Floats:
    return np.array(count.moments.get(arm, np.zeros((len(COLUMNS), len(COLUMNS)))), float)


def enrolled(count: ExperimentCount, ids: Iterable[str]) -> set[str]:
    units = ExperimentUnit.objects.filter(count=count).values_list("unit_id", flat=True)
    return set(sql.among(units, "unit_id", ids))


def store_rows(count: ExperimentCount, assignment: Assignment, rows: pl.DataFrame) -> None:
    """Stores these units' rows in place of their earlier ones."""
    values = rows.select(COLUMNS).to_numpy().clip(0, 2**31 - 1).astype(_ROW)
    units = [
        ExperimentUnit(count=count, unit_id=id, arm=assignment.arm_of(id).name, row=row.tobytes())
        for id, row in zip(rows["id"], values, strict=True)
    ]
    if "modules" in rows:
        for unit, its in zip(units, rows["modules"].to_list(), strict=True):
            unit.modules = {each["module"]: [each["served"], each["clicks"]] for each in its or ()}
    _replace(count.pk, rows["id"].to_list(), units)


def of_reader(reader_id: str) -> list[dict[str, object]]:
    """Returns a reader's arm and figures in each count. A replaced count has no experiment."""
    theirs = ExperimentUnit.objects.filter(unit_id=reader_id, count__of_people=True).order_by("pk")
    fields = ("count__experiment__name", "arm", "row", "modules")
    return [
        {"experiment": name, "arm": arm}
        | dict(zip(COLUMNS[1:], np.frombuffer(row, _ROW)[1:].tolist(), strict=True))
        | ({"served_and_clicks_by_module": by_module} if by_module else {})
        for name, arm, row, by_module in theirs.values_list(*fields)
    ]


def forget(reader_id: str) -> None:
    """Takes a reader out of every count that is still open."""
    theirs = ExperimentUnit.objects.filter(unit_id=reader_id, count__of_people=True)
    for count in list(theirs.values_list("count", flat=True)):
        _replace(count, [reader_id], [])


@transaction.atomic
def _replace(count_id: int, ids: list[str], units: list[ExperimentUnit]) -> None:
    if (count := ExperimentCount.objects.select_for_update().filter(pk=count_id).first()) is None:
        return
    stored = ExperimentUnit.objects.filter(count=count, unit_id__in=ids)
    earlier = list(stored.values_list("arm", "row"))
    # Whole numbers, so that taking a row out undoes putting it in exactly.
    for sign, rows in ((-1, earlier), (1, [(unit.arm, unit.row) for unit in units])):
        for arm in {arm for arm, _ in rows}:
            packed = b"".join(row for own, row in rows if own == arm)
            table = np.frombuffer(packed, _ROW).reshape(-1, len(COLUMNS)).astype(float)
            count.moments[arm] = (moments_of(count, arm) + sign * table.T @ table).tolist()
    for arm, by_module in stored.values_list("arm", "modules"):
        modules.add(count, arm, by_module, -1)
    for unit in units:
        unit.modules = modules.add(count, unit.arm, unit.modules, 1)
    stored.delete()
    ExperimentUnit.objects.bulk_create(units)
    count.save(update_fields=["moments", "modules"])
