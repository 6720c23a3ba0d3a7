from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsrec.config import config
from newsrec.management.base import Command as Base
from newsrec.management.progress import progress_bar
from newsrec.runtime import installation


class Command(Base):
    help = "Bring a backup into an empty home, whichever database either uses."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        from newsrec.actions import backups, imports
        from newsrec.backup.archive import reading

        with (
            reading(file) as archive,
            installation.alone_in(config()),
            installation.opened(config(), to_restore=True),
        ):
            with progress_bar(file.name):
                remarks = backups.restore(archive)
            with progress_bar("updating pages") as report:
                imports.bring_to_pages(report)
        self.stdout.write(f"The site is as it was at {archive.manifest['time']}.")
        self.stdout.write("\n".join(remarks))
