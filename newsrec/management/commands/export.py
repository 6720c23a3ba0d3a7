from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsrec.base.errors import UserError
from newsrec.base.plurals import counted
from newsrec.management.base import HomeCommand
from newsrec.management.progress import progress_bar

KINDS = ("articles", "events", "readers", "follows", "exposures", "recommendations")
MOST_PICKS = 10_000


class Command(HomeCommand):
    help = "Export articles, events, readers or follows for `import`, exposures or recommendations."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=KINDS)
        parser.add_argument(
            "--out", required=True, type=Path, metavar="FILE", help="Its suffix names the format."
        )
        group = parser.add_argument_group("recommendations")
        group.add_argument("--by", choices=("pipeline", "rules", "als"), default="pipeline")
        group.add_argument("--top", type=int, default=5, metavar="N", help="For each reader (5).")
        group.add_argument(
            "--form", choices=("lists", "long", "analytics", "audiences"), default="lists"
        )
        group.add_argument("--segment", default="", help="Only the readers of this segment.")
        group.add_argument("--stream-id", metavar="ID", help="Of the web stream, for analytics.")

    def handle(self, *, kind: str, out: Path, **options: Any) -> None:
        from newsrec.exports import exposures, tables

        write: Callable[..., int] = partial(tables.export, kind)
        if kind == "recommendations":
            write = _recommendations(**options)
        elif kind == "exposures":
            write = exposures.export
        with progress_bar(out.name) as report:
            count = write(out, report)
        noun = "row" if kind in ("exposures", "recommendations") else kind.removesuffix("s")
        self.stdout.write(f"{counted(count, noun)} written to {out}")


def _recommendations(
    by: str, top: int, form: str, segment: str, stream_id: str | None, **others: Any
) -> Callable[..., int]:
    from newsrec.exports import export_formats
    from newsrec.exports.export import export

    most = export_formats.MOST_PROPERTIES if form == "analytics" else MOST_PICKS
    if not 1 <= top <= most:
        raise UserError(f"--top must be from 1 to {most}.")
    if form == "analytics" and not stream_id:
        raise UserError("Analytics matches a client id within a web stream, so give --stream-id.")
    formats: dict[str, export_formats.ExportFormat] = {
        "lists": export_formats.lists,
        "long": export_formats.long,
        "analytics": partial(export_formats.analytics, top=top, stream_id=stream_id or ""),
        "audiences": export_formats.audiences,
    }
    return partial(export, by, top, formats[form], segment)
