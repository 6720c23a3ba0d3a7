"""Marks the tests that `make quick` leaves out, and fails any that lacks its marker."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

import pytest

from tests.support import forks

BY_FIXTURE = {"browser": "browser", "nginx_program": "boots", "postgres_programs": "boots"}
BY_COMMAND = {
    "browser": re.compile(r"playwright/driver"),
    "boots": re.compile(
        r" -m (newsrec|celery|granian|newsrec\.\S+\.server_watchdog)( |$)"
        r"|^\S*\b(redis-server|valkey-server|mongod|initdb|postgres|nginx)( |$)"
    ),
}
_START, _FORK = subprocess.Popen.__init__, forks.run


def pytest_itemcollected(item: pytest.Item) -> None:
    for fixture in BY_FIXTURE.keys() & getattr(item, "fixturenames", ()):
        item.add_marker(BY_FIXTURE[fixture])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Iterator[None]:
    with allowing(*(marker.name for marker in item.iter_markers())):
        return (yield)


@contextmanager
def allowing(*markers: str) -> Iterator[None]:
    """Inside, starting a process fails the test unless these markers allow for it."""

    def check(command: str) -> None:
        for marker, pattern in BY_COMMAND.items():
            if marker not in markers and pattern.search(command):
                pytest.fail(f"This test needs @pytest.mark.{marker}, since it starts: {command}")

    def fork(arguments: Any, environment: Any) -> Any:
        check(" ".join(["python -m newsrec", *arguments]))
        return _FORK(arguments, environment)

    def start(process: Any, args: Any, *more: Any, **options: Any) -> None:
        check(str(args) if isinstance(args, str | os.PathLike) else " ".join(map(str, args)))
        _START(process, args, *more, **options)

    with (
        mock.patch.object(subprocess.Popen, "__init__", start),
        mock.patch.object(forks, "run", fork),
    ):
        yield
