from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson
from django.core.management.base import CommandParser

from newsrec import clock
from newsrec.errors import UserError
from newsrec.management.base import HomeCommand
from newsrec.management.files import add_reading_arguments
from newsrec.management.progress import progress_bar, say

KINDS = ("articles", "events", "readers")


class Command(HomeCommand):
    help = "Import articles, events or readers from files."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=KINDS)
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", help="Print the counts as JSON.")
        parser.add_argument("--as-of", metavar="TIME", help="Move all times so that this is now.")
        add_reading_arguments(parser)

    def handle(self, *, kind: str, files: list[Path], **options: Any) -> None:
        from newsrec.actions import imports
        from newsrec.actions.outcome import Outcome

        shift = _shift(options["as_of"], options["timezone"])
        outcome, failures = Outcome(), []
        for path in files:
            try:
                with progress_bar(path.name) as report:
                    outcome += imports.load_file(
                        kind, path, options["timezone"], options["encoding"], shift, report, say
                    )
            except UserError as error:
                failures.append(str(error))
        if len(failures) < len(files):
            with progress_bar("updating pages") as report:
                imports.bring_to_pages(report)
            counts = asdict(outcome)
            words = ", ".join(f"{count:,} {name}" for name, count in counts.items())
            self.stdout.write(orjson.dumps(counts).decode() if options["json"] else words)
        if outcome.rejected:
            failures.append(f"Rows rejected: {outcome.rejected:,}. All others were imported.")
        if failures:
            raise UserError("\n".join(failures))


def _shift(as_of: str | None, zone: str) -> int | None:
    from newsrec.ingest.times import parse_time

    try:
        return None if as_of is None else clock.now() - parse_time(as_of, zone)
    except ValueError as error:
        raise UserError(f"--as-of {as_of} {error}.") from None
