from contextlib import ExitStack
from typing import Any

from django.core.management.base import CommandParser

from newsrec.base import clock
from newsrec.base.child import alongside
from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.management.base import HomeCommand
from newsrec.management.progress import progress_bar
from newsrec.models import JobRun


class Command(HomeCommand):
    help = "Run the night's jobs, or any one job, now, and wait for them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="nightly, or the name of a job, such as hot")

    def may_make_site(self, options: dict[str, Any]) -> bool:
        return config().home.is_dir()  # an empty folder was meant, but a missing one may be a typo

    def handle(self, *, name: str, **options: Any) -> None:
        from newsrec.scheduling import night, registry
        from newsrec.storage import refresh_barrier
        from newsrec.training import retraining

        if name != "nightly" and name not in registry.all_jobs():
            jobs = [*registry.nightly_jobs(), *registry.all_jobs().values()]
            names = ", ".join(dict.fromkeys(job.name for job in jobs))
            raise UserError(f"There is no job {name}. Choose nightly, or one of {names}.")
        jobs = registry.nightly_jobs() if name == "nightly" else [registry.on_demand(name)]
        runs = []
        with ExitStack() as stack:
            if name == "nightly":
                stack.enter_context(night.lease().taken(wait=True))
                stack.enter_context(night.answering_requests())
            for job in jobs:
                with progress_bar(job.name):
                    runs.append(run := job.run())
                self.stdout.write(f"{run}. {run.outcome}")
                # Training needs the articles analysed, and then takes as long as the rest together.
                if name == "nightly" and job.name == "related" and retraining.is_long(clock.now()):
                    stack.enter_context(alongside("job", "model"))
        refresh_barrier.wait_for_refresh()
        if failed := [run.job for run in runs if run.status == JobRun.Status.FAILED]:
            raise UserError(
                f"These failed, so their last results still serve: {', '.join(failed)}."
            )
