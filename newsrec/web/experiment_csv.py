"""Serves an experiment's report as CSV, to the API and the desk: a row for each arm and metric."""

import polars as pl
from django.http import HttpResponse

from newsrec.experiments.report import ExperimentReport
from newsrec.experiments.statistics import ArmComparison
from newsrec.files.columns import Column, Table
from newsrec.files.frames import schema_of
from newsrec.web.downloads import download

_TABLE = Table(
    "report",
    (
        *(Column(name, "text") for name in ("arm", "metric", "kind")),
        Column("units", "integer"),
        *(Column(name, "number") for name in ArmComparison._fields),
    ),
)


def as_download(report: ExperimentReport) -> HttpResponse:
    rows = [
        (each.arm.name, name, metric.kind, each.units, *each.metrics[name])
        for each in report.arms
        for name, metric in report.metrics.items()
    ]
    return download("report", "csv", _TABLE, pl.DataFrame(rows, schema_of(_TABLE), orient="row"))
