import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from newsrec.base.child import Child
from newsrec.ops.runtime.supervisor import Service, Supervisor
from tests.support.processes import eventually

pytestmark = pytest.mark.slow


def test_a_service_that_keeps_dying_is_named() -> None:
    services = [Service("steady", partial(time.sleep, 60)), Service("broken", partial(int, "x"))]
    with Supervisor(services) as supervisor:

        def failing() -> list[str]:
            supervisor.keep_running()
            return supervisor.failing(deaths=2)

        assert eventually(failing) == ["broken"]


def test_a_service_runs_only_while_needed_and_its_return_is_no_death(tmp_path: Path) -> None:
    work = tmp_path / "work"
    with Supervisor([Service("on demand", work.unlink, work.exists)]) as supervisor:
        for _ in range(2):
            supervisor.keep_running()  # which would fail if it started, as there is no file
            work.touch()
            eventually(lambda: supervisor.keep_running() or not work.exists())
        assert supervisor.failing(deaths=1) == []


def test_a_child_that_ignores_sigterm_is_killed_with_its_own_children(tmp_path: Path) -> None:
    note = tmp_path / "pid"
    script = 'trap "" TERM; sleep 60 & echo $! > "$0"; wait'
    child = Child(["/bin/sh", "-c", script, str(note)], grace_seconds=1)
    grandchild = psutil.Process(int(eventually(lambda: note.exists() and note.read_text())))

    Child.stop([child])

    assert child.status == -9
    eventually(lambda: not grandchild.is_running() or grandchild.status() == psutil.STATUS_ZOMBIE)
