"""The options, readers and writers that the commands which work on files share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import orjson
from django.core.management.base import CommandParser

from newsrec.articles.fields import ARTICLES
from newsrec.base import drafts
from newsrec.base.errors import UserError
from newsrec.files.columns import EVENTS, Table
from newsrec.management.progress import progress_bar, say

if TYPE_CHECKING:
    import polars as pl

    from newsrec.training.replay.dataset import Dataset


def add_reading_arguments(parser: CommandParser) -> None:
    parser.add_argument("--timezone", default="UTC", help="Of times that name none (UTC).")
    parser.add_argument("--encoding", default="utf-8", help="Of a text file (utf-8).")


def time_option(name: str, text: str, timezone: str) -> int:
    from newsrec.files.times import parse_time

    try:
        return parse_time(text, timezone)
    except ValueError as error:
        raise UserError(f"{name} {text} {error}.") from None


@dataclass
class FileReader:
    """Reads whole files into memory, naming the rows that it rejects."""

    timezone: str
    encoding: str

    def read(self, path: Path, table: Table) -> "pl.DataFrame":
        """Returns a file's good rows, with every column of the table."""
        import polars as pl

        from newsrec.files.frames import schema_of
        from newsrec.files.read import read_table

        parts = [pl.DataFrame(schema=schema_of(table))]
        with progress_bar(path.name) as report:
            for batch in read_table(path, table, timezone=self.timezone, encoding=self.encoding):
                parts.append(batch.rows.drop("line"))
                for rejection in batch.rejected:
                    say(str(rejection))
                report(batch.progress)
        return pl.concat(parts, how="diagonal")

    def dataset(self, articles: Path, events: Path) -> "Dataset":
        from newsrec.training.replay.dataset import dataset_from_rows

        return dataset_from_rows(self.read(articles, ARTICLES), self.read(events, EVENTS))


@contextmanager
def json_lines(path: Path) -> Iterator[Callable[[object], object]]:
    """Opens a JSON Lines file, and yields a function that writes one value as a line."""
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        raise UserError(f"{path} will be JSON Lines, so its name must end in .jsonl.")
    with written_whole(path) as file:
        yield lambda row: file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    """Opens a file for writing, which appears at `path` only once it is whole."""
    with drafts.replacing(path) as draft, draft.open("wb") as file:
        yield file
