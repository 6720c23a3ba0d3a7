"""What each import and export costs, beside plainly reading or writing the same file.

python -m benchmarks.files TEXTS [--sizes 100 2000]

TEXTS is a file of articles, whose sentences fill made-up ones. Each size is a number of articles
and of readers, which are added to one temporary site. The commands run in this process, so the
times leave out its start, and the stores' own CPU time. A first row of a kind includes loading its
libraries. `benchmarks.scale` times importing events.
"""

import argparse
import io
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from datetime import UTC, datetime
from functools import partial
from html import escape
from pathlib import Path
from time import process_time

import django
import lxml.html
import numpy as np
import polars as pl
from django.core.management import call_command
from python_calamine import CalamineWorkbook

from benchmarks.archive import made_up

EACH = 10  # follows, relevances and hits for a reader
ARTICLES_A_PAGE = 20  # one in so many is imported as a web page too
FORMATS = ("csv", "jsonl", "json", "parquet", "xlsx")
READ: dict[str, Callable[[Path], object]] = {
    ".csv": partial(pl.read_csv, infer_schema_length=None),
    ".jsonl": partial(pl.read_ndjson, infer_schema_length=None),
    ".json": partial(pl.read_json, infer_schema_length=None),
    ".parquet": pl.read_parquet,
    ".xlsx": lambda path: CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python(),
    ".html": lxml.html.parse,
}
_WRITE = {".jsonl": "write_ndjson", ".xlsx": "write_excel"}
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<link rel="canonical" href="{url}"><meta property="og:type" content="article">
<meta property="article:published_time" content="{published_at}"><article>{body}</article>"""


def write(rows: pl.DataFrame, path: Path) -> Path:
    getattr(rows, _WRITE.get(path.suffix, f"write_{path.suffix[1:]}"))(path)
    return path


def articles(texts: Path, size: int, batch: str) -> pl.DataFrame:
    rows = pl.DataFrame(made_up(texts, size))
    return rows.with_columns(
        id=batch + pl.col("id"), url=pl.col("url") + batch, publisher=pl.col("category")
    )


def about_readers(size: int, urls: pl.Series) -> Iterator[tuple[str, pl.DataFrame]]:
    random, ids = np.random.default_rng(0), np.array([f"{size}-{n}" for n in range(size)])
    yield "readers", pl.DataFrame({"id": ids, "age": random.integers(18, 90, size), "region": "N"})
    each, place = ids.repeat(EACH), np.tile(np.arange(EACH), size)
    others = ids[(np.arange(size).repeat(EACH) + 1 + place) % size]
    yield "follows", pl.DataFrame({"reader_id": each, "followed_id": others})
    values = {"value": [f"Section {n}" for n in place], "relevance": random.random(len(each))}
    yield "relevances", pl.DataFrame({"reader_id": each, "kind": "category", **values})
    start = int(datetime.now(UTC).timestamp()) - 3600
    pages = {"time": start + 60 * place, "page": urls.sample(len(each), with_replacement=True)}
    yield "hits", pl.DataFrame({"client_id": each, "visit": "1", **pages})


def seconds_for(work: Callable[[], object]) -> float:
    started = process_time()
    with redirect_stderr(io.StringIO()):
        work()
    return process_time() - started


def compare(name: str, rows: int, ours: float, plain: Callable[[], object]) -> None:
    baseline = seconds_for(plain)
    print(
        f"| {name} | {rows:,} | {ours:.2f} | {baseline:.4f} | {ours / baseline:,.0f}× |", flush=True
    )


def command(*arguments: object) -> float:
    return seconds_for(partial(call_command, *map(str, arguments), stdout=io.StringIO()))


def time_import(kind: str, rows: int, *paths: Path) -> None:
    read, ours = READ[paths[0].suffix], command("import", kind, *paths)
    compare(f"import {kind}, {paths[0].suffix[1:]}", rows, ours, lambda: [*map(read, paths)])


def time_export(kind: str, path: Path, *options: str) -> None:
    ours = command("export", kind, "--out", path, *options)
    found = READ[path.suffix](path)
    if isinstance(found, list):
        found = pl.DataFrame(found[1:], found[0], orient="row", strict=False)
    assert isinstance(found, pl.DataFrame)
    plain = partial(write, found, path.with_stem("plain"))
    compare(f"export {kind}, {path.suffix[1:]}", len(found), ours, plain)


def measure(texts: Path, size: int, folder: Path) -> None:
    for suffix in FORMATS:
        rows = articles(texts, size, f"{suffix}{size}-")
        time_import("articles", size, write(rows, folder / f"articles.{suffix}"))
    for kind, table in about_readers(size, rows["url"]):
        time_import(kind, len(table), write(table, folder / f"{kind}.csv"))
    pages = []
    for row in articles(texts, -(-size // ARTICLES_A_PAGE), f"page{size}-").iter_rows(named=True):
        pages.append(folder / f"{row['id']}.html")
        pages[-1].write_text(_PAGE.format_map({name: escape(text) for name, text in row.items()}))
    time_import("page", len(pages), *pages)
    for suffix in FORMATS:
        time_export("articles", folder / f"out.{suffix}")
    time_export("recommendations", folder / "out.csv", "--form", "long", "--record")
    for kind in ("readers", "follows", "events", "exposures"):
        time_export(kind, folder / "out.csv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 2000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="newsrec-") as folder:
        os.environ.update(NEWSREC_HOME=f"{folder}/home", DJANGO_SETTINGS_MODULE="newsrec.settings")
        django.setup()
        from newsrec.base.config import config
        from newsrec.ops.runtime import installation
        from newsrec.pages.warm_up import warm_up_engine

        warm_up_engine()
        with installation.opened(config(), may_be_new=True):
            print("| Command | Rows | CPU seconds | Plainly | Ratio |\n|---|---|---|---|---|")
            for size in options.sizes:
                measure(options.texts, size, Path(folder))


if __name__ == "__main__":
    main()
