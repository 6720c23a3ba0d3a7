from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsrec.management.base import HomeCommand
from newsrec.management.progress import progress_bar


class Command(HomeCommand):
    help = "Write all that can't be rebuilt to one file. The site may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        from newsrec.ops.backup.backups import back_up

        with progress_bar(file.name):
            back_up(file)
        self.stdout.write(f"{file.stat().st_size:,} bytes written to {file}")
