"""A child process that takes its own children with it, and can't outlive its parent."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

# This script's input ends when the parent does, even by `kill -9`. It then stops the process
# group $1, by force after $2 seconds. Linux could send a signal instead, but macOS can't.
_LIFELINE = """
read -r _
kill -s TERM -- "-$1"
for _ in $(seq "$2"); do sleep 1; kill -s 0 -- "-$1" || exit; done
kill -s KILL -- "-$1"
"""


class Child:
    """A child process. Once asked to stop, it gets `grace_seconds` before it is killed."""

    def __init__(self, command: Sequence[str], *, grace_seconds: int, silent: bool = False) -> None:
        self._grace_seconds, output = grace_seconds, subprocess.DEVNULL if silent else None
        # In a group of its own, a terminal's Ctrl-C reaches it only through its parent. A session
        # would do that too, but Linux shares the processor equally between those, despite `nice`.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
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

    @property
    def status(self) -> int | None:
        """The exit status, or minus the signal that killed it, or None while it runs."""
        return self._process.poll()

    def _finish(self, asked_at: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(asked_at + self._grace_seconds - time.monotonic())
        # macOS refuses to signal a group of which only zombies are left.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._lifeline.kill()
        self._lifeline.communicate()

    @staticmethod
    def stop(children: Collection["Child"]) -> None:
        """Stops the children side by side, and whatever they started."""
        asked_at = time.monotonic()
        for child in children:
            child._process.terminate()
        for child in children:
            child._finish(asked_at)


@contextmanager
def alongside(*arguments: str) -> Iterator[None]:
    """Gives one of our commands a head start on another core, and stops it after the block.

    It is for work under a lease, which the caller then waits for, or does itself if that failed.
    """
    child = Child(python("newsrec", *arguments), grace_seconds=10, silent=True)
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
