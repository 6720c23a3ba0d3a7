from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from newsrec.base.config import policy
from newsrec.base.errors import UserError
from newsrec.management.base import HomeCommand
from newsrec.management.files import FileReader, add_reading_arguments, time_option, written_whole
from newsrec.management.progress import progress_bar

if TYPE_CHECKING:
    from newsrec.training.replay.dataset import Dataset

CLICKS = range(100, 200_001)


class Command(HomeCommand):
    help = "Test the ranking on this site's latest clicks, or on files, and write a report."

    def add_arguments(self, parser: CommandParser) -> None:
        for name in ("--articles", "--events"):
            parser.add_argument(name, type=Path, metavar="FILE")
        parser.add_argument("--out", type=Path, default=Path("report.html"), metavar="FILE.html")
        parser.add_argument("--since", metavar="TIME", help="Test from then (the latest fifth).")
        parser.add_argument(
            "--clicks", type=int, default=10_000, metavar="N", help="How many to sample (10000)."
        )
        add_reading_arguments(parser)

    def setup_context(self, options: dict[str, Any]) -> AbstractContextManager[None]:
        if bool(options["articles"]) != bool(options["events"]):
            raise UserError("Give both --articles and --events, or neither for this site's log.")
        return nullcontext() if options["events"] else super().setup_context(options)

    def handle(self, *, out: Path, since: str | None, clicks: int, **options: Any) -> None:
        from newsrec.evaluation.predictions import predict
        from newsrec.evaluation.report import report

        if clicks not in CLICKS:
            raise UserError(f"--clicks must be from {CLICKS[0]} to {CLICKS[-1]}.")
        if out.suffix.lower() not in (".html", ".htm"):
            raise UserError(f"{out} will be a web page, so its name must end in .html.")
        start = time_option("--since", since, options["timezone"]) if since else None
        with written_whole(out) as file:
            dataset = self._dataset(options)
            with progress_bar("evaluate") as progress:
                predictions = predict(dataset, policy(), start, clicks, progress)
            findings, page = report(predictions, dataset.catalogue)
            file.write(page.encode())
        self.stdout.write("\n".join([*findings, f"The report is in {out}"]))

    def _dataset(self, options: dict[str, Any]) -> "Dataset":
        if options["events"]:
            files = FileReader(options["timezone"], options["encoding"])
            return files.dataset(options["articles"], options["events"])
        from newsrec.training.replay.site_dataset import dataset_from_log

        return dataset_from_log()
