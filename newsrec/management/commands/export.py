from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsrec.management.base import HomeCommand
from newsrec.management.progress import progress_bar


class Command(HomeCommand):
    help = "Export articles, events or readers to a file that `import` reads back."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=("articles", "events", "readers"))
        parser.add_argument(
            "--out", required=True, type=Path, metavar="FILE", help="Its suffix names the format."
        )

    def handle(self, *, kind: str, out: Path, **options: Any) -> None:
        from newsrec.exports import export

        with progress_bar(out.name) as report:
            count = export(kind, out, report)
        self.stdout.write(f"{count:,} {kind} written to {out}")
