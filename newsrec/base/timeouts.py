"""How long a process waits for a store. A web process has readers waiting, and a job has none."""

from math import inf
from typing import NamedTuple


class Timeouts(NamedTuple):
    """A process's time-outs, in seconds."""

    page_on_redis: float
    page_on_database: float | None  # for SQL or MongoDB; None leaves it to their drivers
    redis: float  # for all but a page's commands
    server: float  # for a sign of life from PostgreSQL or MongoDB
    lock: float  # for a turn to write to SQL
    statement: float  # for PostgreSQL to answer, while it shows signs of life


# MongoDB takes about 12 seconds to elect a primary.
OF_A_JOB = Timeouts(
    page_on_redis=20, page_on_database=None, redis=20, server=15, lock=120, statement=inf
)
OF_A_WEB_PROCESS = Timeouts(
    page_on_redis=0.2, page_on_database=0.25, redis=1, server=1, lock=3, statement=60
)
