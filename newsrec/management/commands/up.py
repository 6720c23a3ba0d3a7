import logging
import os
import signal
import sys
import time
from argparse import ArgumentTypeError
from collections.abc import Callable, Sequence
from functools import partial
from threading import Event
from typing import Any

from django.core.management.base import CommandParser
from django.db import connections

from newsrec.accounts import admin_account
from newsrec.base.config import Config, config
from newsrec.base.errors import UserError
from newsrec.base.variables import meanings_of
from newsrec.management import base
from newsrec.ops.runtime import embedded, installation, running_address, up_options
from newsrec.ops.runtime.forks import Fork, stop_signal
from newsrec.ops.runtime.listening import check_port_is_free, is_ready, raise_open_file_limit
from newsrec.ops.runtime.parts import PARTS
from newsrec.ops.runtime.supervisor import Service, Supervisor

_TRIES_TO_START = 3
_REMINDER_SECONDS = 20

logger = logging.getLogger(__name__)


class Command(base.Command):
    """The process that starts a site's others, by forking itself.

    So it loads their code, but keeps no thread or open database: a fork must inherit neither.
    """

    help = "Run the site: its stores, web server, workers and scheduler."

    def add_arguments(self, parser: CommandParser) -> None:
        up_options.add_to(parser, meanings_of(Config))
        parser.add_argument(
            "--only",
            metavar="A,B",
            type=_parts,
            default=PARTS,
            help=f"Run only these parts, of: {', '.join(PARTS)}.",
        )

    def prepare(self) -> None:
        """Lets a subclass act once the stores are migrated, before any service starts."""

    def later_services(self) -> list[Service]:
        """Returns the services that start only once the site can serve. A subclass adds them."""
        return []

    def handle(self, *, only: Sequence[str], **options: Any) -> None:
        raise_open_file_limit()
        if "web" in only:
            check_port_is_free(config())
        with (
            installation.home_locked(config()),
            running_address.announced(config()),
            installation.starting(config()) as stores,
        ):
            connections.close_all()
            stop = stop_signal()
            _get_ready(only, partial(self._set_up, stores), stop)
            self._run(only, stores, stop)

    def _run(self, parts: Sequence[str], stores: embedded.Servers, stop: Event) -> None:
        from newsrec.ops.runtime.services import site_services

        with Supervisor(site_services(config(), parts)) as supervisor:
            if "web" in parts:
                _wait_until_ready(stores, supervisor, stop)
                self._say(f"newsrec is ready at {config().address}")
            else:
                supervisor.keep_running()
                self._say(f"newsrec is running: {', '.join(parts)}")
            supervisor.add(self.later_services())
            while not stop.is_set():
                stores.keep_running()
                supervisor.keep_running()
                time.sleep(0.5)

    def _set_up(self, stores: embedded.Servers) -> None:
        with base.store_failures_explained():
            installation.make_ready(config(), stores)
            self.prepare()
            self.make_admin()

    def make_admin(self) -> None:
        if admin_account.exists():
            return
        password = admin_account.reset_password()
        if _writes_to_journal():
            self._say("`newsrec admin reset-password` gives you a password for the desk.")
        else:
            self._say(f"Sign in as {admin_account.USERNAME} with the password {password}")
            self._say("It is shown only now. `newsrec admin reset-password` makes another.")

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


def _get_ready(parts: Sequence[str], set_up: Callable[[], None], stop: Event) -> None:
    """Loads the parts' code here, while a fork sets the stores up. Exits if that fails."""
    from newsrec.ops.runtime.preloading import preload

    def check() -> None:
        if (status := fork.status) and status < 0:
            raise UserError(f"The set-up was ended by a signal: {signal.strsignal(-status)}.")
        if status or stop.is_set():
            sys.exit(status or 0)  # the fork has said why it failed

    with Fork("set-up", set_up) as fork:
        preload(parts, check)
        while fork.wait(time.monotonic() + 0.1) != 0:
            check()


def _wait_until_ready(stores: embedded.Servers, supervisor: Supervisor, stop: Event) -> None:
    remind_at = time.monotonic() + _REMINDER_SECONDS
    while not stop.is_set():
        stores.keep_running()
        supervisor.keep_running()
        if failing := supervisor.failing(deaths=_TRIES_TO_START):
            raise UserError(f"The {failing[0]} process didn't start. Its log above says why.")
        if is_ready(config()):
            return
        if time.monotonic() > remind_at:
            logger.info("Still waiting for %s/readyz.", config().local_origin)
            remind_at += _REMINDER_SECONDS
        time.sleep(0.1)
    sys.exit(0)
