"""The most events a second that the log's writer and the stream each take, on PostgreSQL.

python -m benchmarks.writer_and_stream DATA [--history 500000] [--rounds 5]

Neither spreads over machines, so each is timed with nothing else running. PostgreSQL is a new
server with its default settings, which waits for the disk at each commit. DATA's last events are
imported first, and their readers and articles are those of the reads that are timed.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import django
import polars as pl

from benchmarks import traffic
from benchmarks.site import show
from newsrec.base.config import config, override
from tests.support import postgres

EVENTS_A_ROUND = 25_000  # so that the stream is about a second behind
WRITERS = 4

Batch = list[dict[str, Any]]


class DurableServer(postgres.Server):
    is_on_disk = True


def load(data: Path, history: int, folder: Path) -> pl.DataFrame:
    """Imports the articles and the last events, and returns those events."""
    from django.core.management import call_command

    latest = pl.read_parquet(data / "events.parquet").sort("time").tail(history)
    latest.write_parquet(folder / "events.parquet")
    for kind, parent in (("articles", data), ("events", folder)):
        now = latest["time"][-1].isoformat()
        call_command("import", kind, str(parent / f"{kind}.parquet"), "--as-of", now)
    return latest


def writers_rate(batches: list[Batch]) -> float:
    """Times a few connections' commits. The acts then go to Redis, as a request's would."""
    from newsrec.base import clock
    from newsrec.pages import events, readers
    from newsrec.storage.log import appending

    given = [events.as_columns(batch, clock.now(), [True] * len(batch)) for batch in batches]
    start = time.perf_counter()
    with ThreadPoolExecutor(WRITERS) as threads:
        appended = list(threads.map(appending.append, given))
    seconds = time.perf_counter() - start
    readers.note_acts(new := appending.joined([each.new for each in appended]))
    return len(new["id"]) / seconds


def measure(make: Callable[[int], Batch], sizes: list[int], rounds: int) -> None:
    from newsrec.pages.stream import StreamProcessor

    stream = StreamProcessor()
    stream.step()
    rates: dict[str, list[float]] = {}
    for size in sizes * rounds:
        batches = [make(size) for _ in range(EVENTS_A_ROUND // size)]
        rates.setdefault(f"the writer, in commits of {size:,}", []).append(writers_rate(batches))
        start = time.perf_counter()
        stream.step()
        rate = size * len(batches) / (time.perf_counter() - start)
        rates.setdefault("the stream", []).append(rate)
    for name, found in sorted(rates.items()):
        show(name, f"{median(found):,.0f} a second ({min(found):,.0f} to {max(found):,.0f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--history", type=int, default=500_000, help="events to import first")
    parser.add_argument("--batches", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if (programs := postgres.find_programs()) is None:
        parser.error("PostgreSQL's server (initdb) isn't installed")
    with (
        DurableServer(programs) as server,
        tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as folder,
    ):
        for name in [name for name in os.environ if name.startswith("NEWSREC_")]:
            del os.environ[name]
        override({"home": f"{folder}/home", "database_url": server.ready().new_database()})
        os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
        django.setup()
        from newsrec.ops.runtime import installation

        with installation.opened(config()):
            latest = load(options.data, options.history, Path(folder))
            readers, articles = latest["reader_id"].unique().to_list(), latest["article_id"]
            make = partial(traffic.made_up_reads, readers, articles.to_list())
            measure(make, options.batches, options.rounds)


if __name__ == "__main__":
    main()
