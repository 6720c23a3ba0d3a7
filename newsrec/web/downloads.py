"""Answers a request with a table as a file to save."""

from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from django.http import HttpResponse

from newsrec.files.columns import Table
from newsrec.files.write import write_table

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(name: str, suffix: str, table: Table, rows: pl.DataFrame) -> HttpResponse:
    """Returns the rows as the file `name.suffix`. The name is never a user's own text."""
    with TemporaryDirectory() as folder:
        write_table(path := Path(folder, f"{name}.{suffix}"), table, [rows])
        headers = {
            "Content-Type": MEDIA_TYPES[suffix] + ("; charset=utf-8" if suffix == "csv" else ""),
            "Content-Disposition": f'attachment; filename="{path.name}"',
            "Cache-Control": "no-store",
        }
        return HttpResponse(path.read_bytes(), headers=headers)
