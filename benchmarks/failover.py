"""What readers and writers see when a primary of Redis, and then of MongoDB, is killed under load.

python -m benchmarks.failover [--seconds 25] [--fault kill|hang]

On loopback: a Redis Cluster of three primaries with a replica each, a MongoDB replica set of
three, PostgreSQL, a Redis for the queues, two web processes, and the live and batch workers.
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, redirect_stdout
from pathlib import Path
from time import sleep

import numpy as np
import psycopg

from tests.support import clusters, postgres
from tests.support.crowd import Answer, Crowd
from tests.support.processes import Installation
from tests.support.servers import Server

ARTICLES = 1500  # more than any reader is served, so that no list starts over
READERS = 96
PAGE_THREADS = 3
PAUSE_SECONDS = 0.03


def figures(
    answers: Sequence[Answer], seen: set[tuple[int, str]], logged: set[str]
) -> dict[str, str]:
    """Sums up these pages, and adds them to `seen`, which is what each reader was served."""
    pages = [each for each in answers if each.kind == "page"]
    degraded = [each for each in pages if each.body.get("degraded")]
    repeats: Counter[bool] = Counter()
    for page in pages:
        served = {(page.number % READERS, item["id"]) for item in page.body.get("items", ())}
        repeats[page in degraded] += bool(served & seen)
        if page not in degraded:
            seen |= served
    milliseconds = np.percentile([1000 * each.seconds for each in pages], [50, 99, 100])
    found = {
        "pages": f"{len(pages):,}",
        "  failed": f"{sum(each.status != 200 for each in pages):,}",
        "  degraded": _count_and_span(degraded),
        "  degraded, with a repeat": f"{repeats[True]:,}",
        "  others with a repeat": f"{repeats[False]:,}",
        "  ms: 50%, 99%, longest": "{:.0f}, {:.0f}, {:.0f}".format(*milliseconds),
    }
    for kind in ("event", "article", "profile"):
        writes = [each for each in answers if each.kind == kind]
        found |= {
            f"{kind}s written": f"{sum(each.status // 100 == 2 for each in writes):,}",
            f"  {kind}s, 503": _count_and_span([each for each in writes if each.status == 503]),
            f"  {kind}s, other errors": f"{sum(e.status not in (200, 201, 503) for e in writes):,}",
            f"  {kind}s, longest ms": f"{1000 * max(each.seconds for each in writes):.0f}",
        }
    kept = [each for each in answers if each.kind == "event" and each.status == 200]
    return found | {"events lost": f"{sum(f'e{each.number}' not in logged for each in kept):,}"}


def _count_and_span(answers: Sequence[Answer]) -> str:
    times = [each.sent_at + end for each in answers for end in (0, each.seconds)]
    return f"{len(answers):,} in {max(times) - min(times):.1f} s" if answers else "0"


def measure(
    cluster: clusters.Cluster, crowd: Crowd, options: argparse.Namespace
) -> dict[str, dict[str, str]]:
    def fault(server: Server) -> AbstractContextManager[None]:
        return server.hung() if options.fault == "hang" else server.stopped()

    phases: dict[str, Callable[[], AbstractContextManager[None]]] = {
        "calm": nullcontext,
        "Redis's primary": lambda: fault(cluster.redis_nodes[0]),
        "MongoDB's primary": lambda: fault(cluster.members[0]),
    }
    page = {"page": lambda n: crowd.http.get(f"/readers/r{n % READERS}/recommended?limit=3")}
    threads = [page] * PAGE_THREADS + [{kind: write} for kind, write in crowd.writes.items()]
    seen: set[tuple[int, str]] = set()
    columns = {}
    for name, begin in phases.items():
        crowd.wait_until_all_is_well()
        with ExitStack() as outage:
            with crowd.busy(*threads, pause=PAUSE_SECONDS) as answers:
                sleep(2)
                outage.enter_context(begin())
                sleep(options.seconds)
            lost = sum(
                crowd.http.get(f"/articles/new{each.number}").status_code == 404
                for each in answers
                if each.kind == "article" and each.status < 300
            )
        with psycopg.connect(cluster.database_url) as log:
            logged = {id for (id,) in log.execute("SELECT id FROM log_events")}
        columns[name] = figures(answers, seen, logged) | {"articles lost": f"{lost:,}"}
    return columns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=25, help="of load after each fault")
    parser.add_argument("--fault", choices=("kill", "hang"), default="kill")
    options = parser.parse_args()
    if (programs := postgres.find_programs()) is None:
        parser.error("PostgreSQL's server (initdb) isn't installed")
    with (
        redirect_stdout(sys.stderr),  # for the site's own messages
        postgres.running(programs) as database,
        clusters.running(database, replicas=True) as cluster,
        tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as home,
    ):
        site = Installation(Path(home), **cluster.settings)
        with site.up("--workers", 2, "--only", "web,stream,live,batch,scheduler") as running:
            columns = measure(cluster, Crowd(site, running.url, ARTICLES), options)
    print(f"{options.fault:28}", *(f"{name:>20}" for name in columns))
    for label in columns["calm"]:
        print(f"{label:28}", *(f"{column[label]:>20}" for column in columns.values()))


if __name__ == "__main__":
    main()
