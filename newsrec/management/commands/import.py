from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson
from django.core.management.base import CommandParser

from newsrec import clock
from newsrec.actions.outcome import Outcome
from newsrec.errors import UserError
from newsrec.management.base import HomeCommand
from newsrec.management.files import add_reading_arguments
from newsrec.management.progress import progress_bar, say

KINDS = ("articles", "events", "readers", "feed")


class Command(HomeCommand):
    help = "Import articles, events or readers from files, or articles from feeds."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=KINDS)
        parser.add_argument("files", nargs="+", metavar="FILE", help="A feed may also be a URL.")
        parser.add_argument("--json", action="store_true", help="Print the counts as JSON.")
        parser.add_argument("--as-of", metavar="TIME", help="Move all times so that this is now.")
        add_reading_arguments(parser)

    def handle(self, *, kind: str, files: list[str], **options: Any) -> None:
        from newsrec.actions import imports

        shift = _shift(options["as_of"], options["timezone"])
        outcome, failures = Outcome(), []
        for place in files:
            try:
                outcome += _load(kind, place, options["timezone"], options["encoding"], shift)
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


def _load(kind: str, place: str, zone: str, encoding: str, shift: int | None) -> Outcome:
    from newsrec.actions.imports import load_file

    with progress_bar(Path(place).name) as report:
        if kind == "feed":
            from newsrec.feeds.imports import load_feed

            return load_feed(place, zone, encoding, shift, say)
        return load_file(kind, Path(place), zone, encoding, shift, report, say)


def _shift(as_of: str | None, zone: str) -> int | None:
    from newsrec.ingest.times import parse_time

    try:
        return None if as_of is None else clock.now() - parse_time(as_of, zone)
    except ValueError as error:
        raise UserError(f"--as-of {as_of} {error}.") from None
