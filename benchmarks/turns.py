"""Runs inside a home, for the jobs that work in short turns and keep state between them."""

import math
from time import process_time

from newsrec.articles import backlog
from newsrec.articles.jobs import INDEX
from newsrec.models import JobRun
from newsrec.pages.jobs import HOT
from newsrec.related import turns
from newsrec.related.jobs import TURN
from newsrec.reports import tail
from newsrec.reports.jobs import ROLLUPS
from newsrec.storage.log.stretches import end_of_log
from newsrec.trends.jobs import TRENDS

JOBS = {"index": INDEX, "related": TURN, "hot": HOT, "trends": TRENDS, "rollups": ROLLUPS}


def catch_up(name: str) -> None:
    """Brings a job up to date from a cold start, and prints the CPU seconds of one more turn."""
    while name == "index" and backlog.size():
        _turn(name)
    if name == "related":
        if backlog.size():
            raise SystemExit("Run the job index first, or only the newest articles are related.")
        turns.settle(math.inf)
    _turn(name)
    while name == "rollups" and tail.mark() != end_of_log():
        _turn(name)
    start = process_time()
    _turn(name)
    print(process_time() - start)


def _turn(name: str) -> None:
    if (run := JOBS[name].run()).status == JobRun.Status.FAILED:
        raise SystemExit(run.outcome)
