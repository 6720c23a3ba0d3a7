"""A child process that takes its own children with it, and can't outlive its parent."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from newsrec.base.process_group import ProcessGroup

# This script's input ends when the parent does, even by `kill -9`. It then stops the process
# group $1, by force after $2 seconds. Linux could send a signal instead, but macOS can't.
_LIFELINE = """
read -r _
kill -s TERM -- "-$1"
for _ in $(seq "$2"); do sleep 1; kill -s 0 -- "-$1" || exit; done
kill -s KILL -- "-$1"
"""


class Child(ProcessGroup):
    """A command that runs with no input or output."""

    def __init__(self, command: Sequence[str], *, grace_seconds: int) -> None:
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment(),
            process_group=0,
        )
        self._lifeline = subprocess.Popen(
            ["/bin/sh", "-c", _LIFELINE, "lifeline", str(self._process.pid), str(grace_seconds)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.defpath},
            process_group=0,
        )
        super().__init__(self._process.pid, grace_seconds)

    @property
    def status(self) -> int | None:
        return self._process.poll()

    def _finish(self, asked_at: float) -> None:
        super()._finish(asked_at)
        self._lifeline.kill()
        self._lifeline.communicate()


@contextmanager
def alongside(*arguments: str) -> Iterator[None]:
    """Gives one of our commands a head start on another core, and stops it after the block.

    It is for work under a lease, which the caller then waits for, or does itself if that failed.
    """
    child = Child(python("newsrec", *arguments), grace_seconds=10)
    try:
        yield
    finally:
        Child.stop([child])


def python(module: str, *arguments: str) -> tuple[str, ...]:
    """Returns the command that runs a module. -P keeps the current folder from shadowing ours."""
    return (sys.executable, "-P", "-m", module, *arguments)


def environment() -> dict[str, str]:
    """Returns this process's environment, in which an uninstalled checkout can be imported."""
    root = Path(__file__).parents[2]
    if not (root / "manage.py").exists():
        return dict(os.environ)
    paths = dict.fromkeys([str(root), *os.environ.get("PYTHONPATH", "").split(os.pathsep)])
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
