import io
from collections.abc import Callable, Iterator
from contextlib import nullcontext

import pytest
from django.core.management import call_command

from tests.support.web_server import Server, running


@pytest.fixture
def web(configure: Callable[..., None]) -> Iterator[Server]:
    """A server that the site is allowed to fetch from."""
    configure(fetch_private_networks="127.0.0.1")
    with running(Server()) as server:
        yield server


@pytest.fixture
def newsrec(site: object, monkeypatch: pytest.MonkeyPatch) -> Callable[..., str]:
    """Runs a command in this process, on the test's stores, and gives what it printed."""
    monkeypatch.setattr("newsrec.ops.runtime.installation.opened", lambda *_, **__: nullcontext())

    def run(*arguments: object) -> str:
        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output)
        return output.getvalue()

    return run
