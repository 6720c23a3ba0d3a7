from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsrec.articles.fields import ARTICLES
from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.base.plurals import counted
from newsrec.files.columns import EVENTS
from newsrec.management import base
from newsrec.management.files import FileReader, add_reading_arguments, json_lines
from newsrec.management.progress import progress_bar, say

# Nothing is displayed here, so an article without a headline can go by its body.
_ARTICLES = replace(
    ARTICLES, columns=tuple(replace(c, required=c.name == "id") for c in ARTICLES.columns)
)


class Command(base.Command):
    help = "Write each article's related articles and story, from files alone."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--articles", type=Path, required=True, metavar="FILE")
        add("--events", type=Path, metavar="FILE", help="Reads, to relate by readers too.")
        add("--top", type=int, default=10, metavar="N", help="The length of a list (10).")
        add("--out", type=Path, required=True, metavar="FILE.jsonl")
        add_reading_arguments(parser)

    def handle(self, *, articles: Path, events: Path | None, top: int, **options: Any) -> None:
        from newsrec.articles.file_rows import only_published, with_marks
        from newsrec.files.frames import schema_of
        from newsrec.related.batch import relate

        if top < 1:
            raise UserError("--top must be at least 1.")
        files = FileReader(options["timezone"], options["encoding"])
        with json_lines(options["out"]) as write:
            rows = only_published(given := files.read(articles, with_marks(_ARTICLES)))
            if left_out := len(given) - len(rows):
                say(f"{articles}: rows left out, not being marked as published: {left_out:,}")
            reads = files.read(events, EVENTS) if events else schema_of(EVENTS).to_frame()
            with progress_bar("related"):
                related = relate(rows, reads, top, config())
            for row in related:
                write(row)
        have = counted(len(related), "article has", "articles have")
        self.stdout.write(f"{have} a list in {options['out']}")
