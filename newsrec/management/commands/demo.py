from typing import Any

from newsrec.management.commands import up
from newsrec.management.progress import progress_bar
from newsrec.runtime.child import python
from newsrec.runtime.supervisor import Service


class Command(up.Command):
    help = "Run a site with a fictional newsroom and simulated readers, in a home of its own."

    def prepare(self, options: dict[str, Any]) -> None:
        from newsrec.demo.seed import seed

        with progress_bar("setting up the newsroom"):
            seed()

    def services(self, options: dict[str, Any]) -> list[Service]:
        return [*super().services(options), Service("audience", python("newsrec.demo"))]
