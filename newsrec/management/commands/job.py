from typing import Any

from django.core.management.base import CommandParser

from newsrec.errors import UserError
from newsrec.management.base import HomeCommand
from newsrec.management.progress import progress_bar
from newsrec.models import JobRun


class Command(HomeCommand):
    help = "Run the night's jobs, or one of them, now, and wait for them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="nightly, or the name of one of its jobs, such as hot")

    def handle(self, *, name: str, **options: Any) -> None:
        from newsrec.jobs.model import MODEL
        from newsrec.jobs.nightly import NIGHTLY
        from newsrec.storage import roll_call

        jobs = [job for job in NIGHTLY if name in ("nightly", job.name)]
        if name == MODEL.name:  # asked for by name, it trains whether or not that is due
            jobs = [MODEL]
        if not jobs:
            names = ", ".join(job.name for job in NIGHTLY)
            raise UserError(f"There is no job {name}. Choose nightly, or one of {names}.")
        runs = []
        for job in jobs:
            with progress_bar(job.name):
                runs.append(run := job.run())
            self.stdout.write(f"{run}. {run.outcome}")
        roll_call.call_and_wait()
        if failed := [run.job for run in runs if run.status == JobRun.Status.FAILED]:
            raise UserError(
                f"These failed, so their last results still serve: {', '.join(failed)}."
            )
