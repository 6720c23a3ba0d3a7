from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsrec.base.config import policy
from newsrec.base.plurals import counted
from newsrec.files.columns import QUERIES
from newsrec.management import base
from newsrec.management.files import FileReader, add_reading_arguments, json_lines
from newsrec.management.progress import progress_bar


class Command(base.Command):
    help = "Answer each query of a file from the events before it. It needs no server or home."

    def add_arguments(self, parser: CommandParser) -> None:
        for name in ("--articles", "--events", "--queries"):
            parser.add_argument(name, required=True, type=Path, metavar="FILE")
        parser.add_argument("--out", required=True, type=Path, metavar="FILE.jsonl")
        add_reading_arguments(parser)

    def handle(self, *, articles: Path, events: Path, queries: Path, **options: Any) -> None:
        from newsrec.evaluation.replay import answer_queries

        files = FileReader(options["timezone"], options["encoding"])
        with json_lines(options["out"]) as write:
            asked = files.read(queries, QUERIES)
            dataset = files.dataset(articles, events)
            with progress_bar("replay") as report:
                answers = answer_queries(asked, dataset, policy(), report)
            for query_id, article_ids in zip(asked["query_id"], answers, strict=True):
                write({"query_id": query_id, "article_ids": article_ids})
        self.stdout.write(
            f"{counted(len(answers), 'query', 'queries')} answered in {options['out']}"
        )
