import io
from collections.abc import Callable
from contextlib import nullcontext

import pytest
from django.core.management import call_command

from newsrec.ops.runtime import installation


@pytest.fixture
def newsrec(site: object, monkeypatch: pytest.MonkeyPatch) -> Callable[..., str]:
    """Runs a command in this process, on the test's stores, and gives what it printed."""
    for opening in ("opened", "opened_to_read"):
        monkeypatch.setattr(installation, opening, lambda *_, **__: nullcontext())

    def run(*arguments: object) -> str:
        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output)
        return output.getvalue()

    return run
