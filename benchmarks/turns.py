"""Runs inside a home, for the jobs that work in short turns and keep state between them."""

import math
from time import process_time

from newsrec.jobs import related
from newsrec.jobs.hot import HOT
from newsrec.jobs.rollups import ROLLUPS
from newsrec.jobs.trends import TRENDS
from newsrec.models import JobRun
from newsrec.rollups import tail

JOBS = {"related": related.TURN, "hot": HOT, "trends": TRENDS, "rollups": ROLLUPS}


def catch_up(name: str) -> None:
    """From a cold start, however long it takes. Then prints the CPU seconds of one more turn."""
    if name == "related":
        related.settle(math.inf)
    _turn(name)
    while name == "rollups" and tail.mark() != tail.end_of_log():
        _turn(name)
    start = process_time()
    _turn(name)
    print(process_time() - start)


def _turn(name: str) -> None:
    if (run := JOBS[name].run()).status == JobRun.Status.FAILED:
        raise SystemExit(run.outcome)
