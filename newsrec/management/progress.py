"""Shows progress bars and remarks on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Shows a bar, and yields a function that takes the share of the work that is done."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=_console(), redirect_stdout=False) as progress:
        task = progress.add_task(label, total=None)
        try:
            yield lambda share: progress.update(task, total=1, completed=share)
        except BaseException:
            progress.remove_task(task)
            raise
        progress.update(task, total=1, completed=1)


def say(remark: str) -> None:
    """Prints a remark above any bar, exactly as given."""
    _console().out(remark, highlight=False)


@cache
def _console() -> "Console":
    from rich.console import Console  # here, since most commands say nothing through it

    return Console(stderr=True)
