import os
from threading import Thread

from newsrec.management.commands import up
from newsrec.ops.runtime.supervisor import Service


class Command(up.Command):
    help = "Run a site with a fictional newsroom and simulated readers, in a home of its own."

    def prepare(self) -> None:
        from newsrec.management.progress import progress_bar
        from newsrec.ops.demo.seed import seed

        with progress_bar("setting up the newsroom"):
            seed()

    def later_services(self) -> list[Service]:
        return [Service("audience", _read)]


def _read() -> None:
    from newsrec.ops.demo import seed

    os.nice(5)
    Thread(target=seed.run_remaining_jobs, daemon=True).start()
    seed.keep_reading()
