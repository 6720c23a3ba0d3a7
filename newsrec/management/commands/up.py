import logging
import os
import signal
import sys
import time
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from django.core.management.base import CommandParser

from newsrec.accounts import admin_account
from newsrec.base.config import Config, config, override
from newsrec.base.errors import UserError
from newsrec.base.variables import meanings_of
from newsrec.management.base import HomeCommand
from newsrec.ops.runtime import embedded, running_address
from newsrec.ops.runtime.installation import home_locked
from newsrec.ops.runtime.listening import check_port_is_free, is_ready, raise_open_file_limit
from newsrec.ops.runtime.services import PARTS, site_services
from newsrec.ops.runtime.supervisor import Service, Supervisor

# The settings that are also options, each with its placeholder in the help.
_OPTIONS = {
    "port": "N",
    "workers": "N",
    "host": "ADDRESS",
    "public_url": "URL",
    "path_prefix": "PATH",
    "trusted_proxies": "A,B",
}
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_TRIES_TO_START = 3
_REMINDER_SECONDS = 20
_STILL_STARTING = (
    "Still waiting for %s/readyz. "
    "The first start after an install compiles the engine, which may take a minute."
)

logger = logging.getLogger(__name__)


class Command(HomeCommand):
    help = "Run the site: its stores, web server, workers and scheduler."

    def may_make_site(self, options: dict[str, Any]) -> bool:
        return True

    def add_arguments(self, parser: CommandParser) -> None:
        docs = meanings_of(Config)
        for name, placeholder in _OPTIONS.items():
            parser.add_argument(f"--{name.replace('_', '-')}", metavar=placeholder, help=docs[name])
        parser.add_argument(
            "--only",
            metavar="A,B",
            type=_parts,
            default=PARTS,
            help=f"Run only these parts, of: {', '.join(PARTS)}.",
        )

    def prepare(self, options: dict[str, Any]) -> None:
        """Lets a subclass act once the stores are migrated, before any service starts."""

    def services(self, options: dict[str, Any]) -> list[Service]:
        return site_services(config(), options["only"])

    def later_services(self, options: dict[str, Any]) -> list[Service]:
        """Returns the services that start only once the site can serve. A subclass adds them."""
        return []

    @contextmanager
    def setup_context(self, options: dict[str, Any]) -> Iterator[None]:
        override({name: str(options[name]) for name in _OPTIONS if options[name] is not None})
        for number in _STOP_SIGNALS:
            signal.signal(number, _stop)
        raise_open_file_limit()
        if "web" in options["only"]:
            check_port_is_free(config())
        with (
            home_locked(config()),
            running_address.announced(config()),
            super().setup_context(options),
        ):
            yield

    def handle(self, *args: Any, **options: Any) -> None:
        from newsrec.journal import copies as journal

        self.prepare(options)
        if not admin_account.exists():
            password = admin_account.reset_password()
            if _writes_to_journal():
                self._say("`newsrec admin reset-password` gives you a password for the desk.")
            else:
                self._say(f"Sign in as {admin_account.USERNAME} with the password {password}")
                self._say("It is shown only now. `newsrec admin reset-password` makes another.")
        stores = embedded.ServerMonitor(config())
        with journal.kept_current(), Supervisor(self.services(options)) as supervisor:
            if "web" in options["only"]:
                _wait_until_ready(stores, supervisor)
                self._say(f"newsrec is ready at {config().address}")
            else:
                supervisor.keep_running()
                self._say(f"newsrec is running: {', '.join(options['only'])}")
            with Supervisor(self.later_services(options)) as later:
                _supervise(stores, supervisor, later)

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


def _parts(text: str) -> list[str]:
    parts = [part.strip() for part in text.split(",")]
    if unknown := [part for part in parts if part not in PARTS]:
        raise ArgumentTypeError(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    return parts


def _writes_to_journal() -> bool:
    """Says whether systemd's journal keeps this output. The variable alone may be inherited."""
    output = os.fstat(1)
    return os.environ.get("JOURNAL_STREAM") == f"{output.st_dev}:{output.st_ino}"


def _stop(number: int, frame: object) -> NoReturn:
    # A second Ctrl-C would break off the stopping, which takes a few seconds at most.
    for each in _STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    sys.exit(0)


def _wait_until_ready(stores: embedded.ServerMonitor, supervisor: Supervisor) -> None:
    remind_at = time.monotonic() + _REMINDER_SECONDS
    while True:
        stores.keep_running()
        supervisor.keep_running()
        if failing := supervisor.failing(deaths=_TRIES_TO_START):
            raise UserError(f"The {failing[0]} didn't start. Its messages above say why.")
        if is_ready(config()):
            return
        if time.monotonic() > remind_at:
            logger.info(_STILL_STARTING, config().local_origin)
            remind_at += _REMINDER_SECONDS
        time.sleep(0.1)


def _supervise(*supervisors: embedded.ServerMonitor | Supervisor) -> NoReturn:
    while True:
        time.sleep(0.5)
        for each in supervisors:
            each.keep_running()
