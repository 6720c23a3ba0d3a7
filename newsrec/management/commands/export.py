from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsrec.base.config import config
from newsrec.base.plurals import counted
from newsrec.management import recommendation_options
from newsrec.management.base import HomeCommand
from newsrec.management.progress import progress_bar, say

KINDS = ("articles", "events", "readers", "follows", "exposures", "recommendations")


class Command(HomeCommand):
    help = "Export articles, events, readers or follows for `import`, exposures or recommendations."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("what", choices=KINDS)
        parser.add_argument(
            "--out", required=True, type=Path, metavar="FILE", help="Its suffix names the format."
        )
        recommendation_options.add_to(parser)

    def handle(self, *, what: str, out: Path, **options: Any) -> None:
        from newsrec.exports import export, exposures, tables

        write: Callable[..., int]
        if what == "recommendations":
            write = partial(export.export, recommendation_options.export_from(options))
        else:
            recommendation_options.refuse_for(what, options)
            write = exposures.export if what == "exposures" else partial(tables.export, what)
        with progress_bar(out.name) as report:
            count = write(out, report)
        noun = "row" if what in ("exposures", "recommendations") else what.removesuffix("s")
        self.stdout.write(f"{counted(count, noun)} written to {out}")
        if options["feeds"] and not config().public_url:
            say(f"The feeds’ addresses start with {config().origin}. Set NEWSREC_PUBLIC_URL.")
