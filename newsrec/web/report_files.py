"""A report as a CSV or xlsx file, for the API and the desk."""

from dataclasses import replace

import polars as pl
from django.http import HttpResponse

from newsrec.base.errors import UserError
from newsrec.base.time import as_datetime
from newsrec.exports.export_formats import table_of
from newsrec.reports.report import Report
from newsrec.web.downloads import download

MOST_XLSX_ROWS = 20_000  # which take a few seconds to write


def as_download(report: Report, suffix: str) -> HttpResponse:
    """Returns all of the report's rows. There is no row of totals, so a column can be summed."""
    if suffix == "xlsx" and len(report) > MOST_XLSX_ROWS:
        raise UserError(
            f"This report has {len(report):,} rows, and an xlsx file may have {MOST_XLSX_ROWS:,}. "
            "Download it as CSV, or choose a shorter period."
        )
    left_out = ["number"] if report.by == "article" else ["number", "title", "url"]
    rows = report.named().drop(left_out).with_columns(pl.col(pl.Float64).round(6))
    first, last = (as_datetime(time).date() for time in (report.span.start, report.span.end - 1))
    return download(
        f"report-by-{report.by}-{first}-to-{last}",
        suffix,
        replace(table_of(rows), name="report"),
        rows,
    )
