from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from newsrec.base.child import Child, python
from newsrec.base.config import config
from newsrec.management.commands import up
from newsrec.management.progress import progress_bar
from newsrec.ops.runtime.services import site_services
from newsrec.ops.runtime.supervisor import Service

_FOR_THE_FIRST_PAGE = {"web", "stream"}


class Command(up.Command):
    help = "Run a site with a fictional newsroom and simulated readers, in a home of its own."

    @contextmanager
    def setup_context(self, options: dict[str, Any]) -> Iterator[None]:
        # Compiling is most of a first start, so it begins first, on another core.
        compiler = Child(python("newsrec.ops.demo.warm_up"), grace_seconds=1, silent=True)
        try:
            with super().setup_context(options):
                yield
        finally:
            Child.stop([compiler])

    def prepare(self, options: dict[str, Any]) -> None:
        from newsrec.ops.demo.seed import seed

        with progress_bar("setting up the newsroom"):
            seed()

    def services(self, options: dict[str, Any]) -> list[Service]:
        return site_services(config(), set(options["only"]) & _FOR_THE_FIRST_PAGE)

    def later_services(self, options: dict[str, Any]) -> list[Service]:
        rest = site_services(config(), set(options["only"]) - _FOR_THE_FIRST_PAGE)
        return [*rest, Service("audience", python("newsrec.ops.demo"))]
