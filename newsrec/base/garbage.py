"""Tunes Python's garbage collector for a process that loads many libraries."""

import atexit
import gc


def collect_less_often() -> None:
    """Keeps a process from walking the libraries' objects over and over, as it starts and ends."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
