"""The base classes of newsrec's commands."""

import io
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.ops.runtime import installation
from newsrec.storage.failures import store_failure


class Command(BaseCommand):
    """A command that needs no home. `newsrec.cli` shows its `UserError` as one message."""

    # The tests run Django's checks, which would import every view at each start.
    requires_system_checks = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def run_from_argv(self, argv: list[str]) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
            sys.stdout.reconfigure(errors="backslashreplace")
        super().run_from_argv(argv)

    def setup_context(self, options: dict[str, Any]) -> AbstractContextManager[None]:
        """Returns a context manager that is entered before `handle` and left after it."""
        return nullcontext()

    def execute(self, *args: Any, **options: Any) -> str | None:
        explained = nullcontext() if options.get("traceback") else store_failures_explained()
        with explained, self.setup_context(options):
            return super().execute(*args, **options)


class HomeCommand(Command):
    """A command that finds the site's stores running and their tables up to date."""

    def may_make_site(self, options: dict[str, Any]) -> bool:
        """Says whether this command may create a site. If not, a home without one is refused."""
        return False

    def only_reads(self, options: dict[str, Any]) -> installation.Store | None:
        """Returns the one store that this command needs, if it changes nothing there either."""
        return None

    def setup_context(self, options: dict[str, Any]) -> AbstractContextManager[None]:
        if store := self.only_reads(options):
            return installation.opened_to_read(config(), store)
        return _opened_to_change(may_be_new=self.may_make_site(options))


@contextmanager
def _opened_to_change(*, may_be_new: bool) -> Iterator[None]:
    """Opens the site for the block, and then has its processes look for what has changed."""
    from newsrec.storage.activity import activity

    with installation.opened(config(), may_be_new=may_be_new):
        try:
            yield
        finally:
            activity.announce()


@contextmanager
def store_failures_explained() -> Iterator[None]:
    """Turns the failure of a store during the block into a UserError."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        if failure := store_failure(error):
            raise failure from error
        raise
