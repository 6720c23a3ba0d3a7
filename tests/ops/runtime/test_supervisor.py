from pathlib import Path

import psutil
import pytest

from newsrec.base.child import Child
from newsrec.ops.runtime.supervisor import Service, Supervisor
from tests.support.processes import eventually

pytestmark = pytest.mark.slow


def test_a_service_that_keeps_dying_is_named() -> None:
    services = [Service("steady", ["sleep", "60"]), Service("broken", ["false"])]
    with Supervisor(services) as supervisor:

        def failing() -> list[str]:
            supervisor.keep_running()
            return supervisor.failing(deaths=2)

        assert eventually(failing) == ["broken"]


def test_a_child_that_ignores_sigterm_is_killed_with_its_own_children(tmp_path: Path) -> None:
    note = tmp_path / "pid"
    script = 'trap "" TERM; sleep 60 & echo $! > "$0"; wait'
    child = Child(["/bin/sh", "-c", script, str(note)], grace_seconds=1)
    grandchild = psutil.Process(int(eventually(lambda: note.exists() and note.read_text())))

    Child.stop([child])

    assert child.status == -9
    eventually(lambda: not grandchild.is_running() or grandchild.status() == psutil.STATUS_ZOMBIE)
