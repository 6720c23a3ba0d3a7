from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsrec.base.config import config
from newsrec.management import base
from newsrec.management.progress import progress_bar
from newsrec.ops.runtime import installation


class Command(base.Command):
    help = "Bring a backup into an empty home, whichever database either uses."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        from newsrec.imports import from_files
        from newsrec.ops.backup import backups
        from newsrec.ops.backup.archive import reading

        with (
            reading(file) as archive,
            installation.home_locked(config()),
            installation.opened(config(), to_restore=True),
        ):
            with progress_bar(file.name):
                remarks = backups.restore(archive)
            with progress_bar("updating pages") as report:
                from_files.bring_to_pages(report)
        self.stdout.write(f"The site is as it was at {archive.manifest['time']}.")
        self.stdout.write("\n".join(remarks))
