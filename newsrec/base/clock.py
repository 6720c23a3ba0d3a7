"""The one place that reads the time."""

import time


def now() -> int:
    """Returns the time in milliseconds since 1970, UTC."""
    return time.time_ns() // 1_000_000
