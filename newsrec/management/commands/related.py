from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson
import polars as pl
from django.core.management.base import CommandParser

from newsrec.errors import UserError
from newsrec.ingest.columns import ARTICLES, EVENTS, Table
from newsrec.ingest.read import read_table
from newsrec.management import base
from newsrec.related.batch import ARTICLE_COLUMNS, EVENT_COLUMNS, relate

# Nothing is displayed here, so an article without a headline can go by its body.
_ARTICLES = replace(
    ARTICLES, columns=tuple(replace(c, required=c.name == "id") for c in ARTICLES.columns)
)


class Command(base.Command):
    help = "Write each article's related articles, from files alone."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--articles", type=Path, required=True, metavar="FILE")
        add("--events", type=Path, metavar="FILE", help="reads, to relate by readers too")
        add("--top", type=int, default=10, metavar="N", help="the length of a list (10)")
        add("--out", type=Path, required=True, metavar="FILE.jsonl")
        add("--timezone", default="UTC", help="of times that name none (UTC)")
        add("--encoding", default="utf-8", help="of text files (utf-8)")

    def handle(self, *args: Any, **options: Any) -> None:
        out: Path = options["out"]
        if options["top"] < 1:
            raise UserError("--top must be at least 1.")
        if out.suffix.lower() != ".jsonl" or not out.parent.is_dir():
            raise UserError(f"--out must name a .jsonl file in a folder that exists, not {out}.")
        articles, bad_articles = self._read(_ARTICLES, ARTICLE_COLUMNS, options)
        events, bad_events = self._read(EVENTS, EVENT_COLUMNS, options)
        self.stderr.write(f"Relating {len(articles):,} articles, with {len(events):,} events.", str)
        _write(out, relate(articles, events, options["top"]))
        if rejected := bad_articles + bad_events:
            raise UserError(f"{out} is written without the rows named above ({rejected:,}).")

    def _read(
        self, table: Table, columns: pl.Schema, options: Mapping[str, Any]
    ) -> tuple[pl.DataFrame, int]:
        """The good rows in just these columns, and how many were bad."""
        frames, rejected = [columns.to_frame()], 0
        if path := options[table.name]:
            zone, encoding = options["timezone"], options["encoding"]
            for batch in read_table(path, table, timezone=zone, encoding=encoding):
                frames.append(batch.rows.select(name for name in columns if name in batch.rows))
                rejected += len(batch.rejected)
                for rejection in batch.rejected:
                    self.stderr.write(str(rejection))
        return pl.concat(frames, how="diagonal"), rejected


def _write(path: Path, related: Mapping[str, list[str]]) -> None:
    rows = ({"id": article, "article_ids": others} for article, others in related.items())
    try:
        with path.open("wb") as file:
            file.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    except OSError as error:
        raise UserError(f"Can't write {path}: {error.strerror or error}.") from error
