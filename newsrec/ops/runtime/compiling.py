"""Notices when Numba compiles a kernel, which it does only if its cache lacks it."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from numba.core import event


def watched(on_compile: Callable[[], None]) -> AbstractContextManager[object]:
    """Returns a context manager in which the function is called before anything is compiled."""

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            on_compile()

        def on_end(self, _: object) -> None:
            pass

    return event.install_listener("numba:compile", Listener())
