"""How long a process waits for a store. A web process has readers waiting, and a job has none."""

from typing import NamedTuple


class Patience(NamedTuple):
    """In seconds."""

    page_on_redis: float
    page_on_database: float | None  # for SQL or MongoDB; None leaves it to their drivers
    redis: float  # for all but a page's commands
    lock: float  # for a turn to write to SQL


OF_A_JOB = Patience(page_on_redis=20, page_on_database=None, redis=20, lock=120)
OF_A_WEB_PROCESS = Patience(page_on_redis=0.2, page_on_database=0.3, redis=1, lock=3)

current = OF_A_JOB
