"""A whole site on a real log: the import, the night's jobs, then pages for real readers.

python -m benchmarks.site DATA [--readers 2000]

DATA holds articles.parquet and events.parquet. Everything runs in an empty temporary home, with
the log's last event taken as now.
"""

import argparse
import sqlite3
import tempfile
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path
from time import perf_counter, sleep
from typing import NamedTuple
from urllib.parse import quote

import httpx
import numpy as np
import polars as pl
import psutil

from newsrec.base.child import python
from tests.support.processes import Installation

WARM_UP_READERS = 50


class Cost(NamedTuple):
    seconds: float
    peak_gb: float  # of the command with its helpers, without the stores
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, peak {self.peak_gb:.2f} GB"


class Answer(NamedTuple):
    inside_ms: float
    round_trip_ms: float
    articles: tuple[str, ...]


def resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in (process, *process.children()))
    return 0


def cost_of(site: Installation, *arguments: str) -> Cost:
    with tempfile.TemporaryFile("w+") as output:
        start = perf_counter()
        process = psutil.Popen(
            python("newsrec", *arguments), env=site.environment, stdout=output, stderr=output
        )
        peak = 0
        while process.poll() is None:
            peak = max(peak, resident_bytes(process))
            sleep(0.1)
        output.seek(0)
        if process.returncode:
            raise SystemExit(output.read())
        return Cost(perf_counter() - start, peak / 1e9, output.read())


def seconds_for_plain_sqlite(events: pl.DataFrame, path: Path) -> float:
    """The same rows into one table with no index, in one transaction."""
    rows = events.select("reader_id", "article_id", "type", pl.col("time").dt.epoch("ms"))
    start = perf_counter()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE events (reader_id, article_id, type, time)")
        database.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows.iter_rows())
    return perf_counter() - start


def measure_import(site: Installation, data: Path, events: pl.DataFrame, now: datetime) -> None:
    total = 0.0
    for kind in ("articles", "events"):
        path = data / f"{kind}.parquet"
        cost = cost_of(site, "import", kind, str(path), "--as-of", now.isoformat())
        total += cost.seconds
        show(f"import {kind}", str(cost))
    show(
        f"both, with {len(events):,} events", f"{total:.1f} s, {len(events) / total:,.0f} a second"
    )
    plain = seconds_for_plain_sqlite(events, site.home / "baseline.sqlite3")
    show("  baseline: a plain SQLite insert", f"{plain:.1f} s")
    show("  baseline: a command that does nothing", str(cost_of(site, "key", "list")))


def ask(http: httpx.Client, reader: str, page: str) -> Answer:
    start = perf_counter()
    answer = http.get(f"/readers/{quote(reader, safe='')}/{page}").raise_for_status()
    return Answer(
        float(answer.headers["Server-Timing"].partition("dur=")[2]),
        (perf_counter() - start) * 1000,
        tuple(item["id"] for item in answer.json()["items"]),
    )


def measure_pages(site: Installation, readers: list[str]) -> None:
    with site.up() as running:
        key = site.run("key", "create", "benchmark").stdout.splitlines()[-1]
        headers = {"Authorization": f"Bearer {key}"}
        with httpx.Client(base_url=f"{running.url}/api/v1", headers=headers) as http:
            # Each reader asks for both pages in turn, so that both meet the same load.
            pairs = [(ask(http, id, "recommended"), ask(http, id, "hot")) for id in readers]
        ranked, unranked = zip(*pairs[WARM_UP_READERS:], strict=True)
        show_pages("ranked page", ranked)
        show_pages("  baseline: hot page", unranked)
        print("\nWhat the site printed:")


def show_pages(label: str, answers: tuple[Answer, ...]) -> None:
    inside, round_trip, pages = zip(*answers, strict=True)
    for place, times in (("inside the server", inside), ("round trip", round_trip)):
        median, p99 = np.percentile(times, [50, 99])
        show(f"{label}, {place}", f"median {median:.2f} ms, p99 {p99:.2f} ms")
    full, distinct = sum(len(page) == 10 for page in pages), len(set(map(frozenset, pages)))
    show(f"{label}, of {len(pages):,}", f"{full:,} full, {distinct:,} different sets of articles")


def show(label: str, figure: str) -> None:
    print(f"{label:44}{figure}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--readers", type=int, default=2000, help="of those active on the last day")
    options = parser.parse_args()
    events = pl.read_parquet(options.data / "events.parquet")
    now = events.select(pl.max("time")).item()
    active = events.filter(pl.col("time") > now - timedelta(days=1))["reader_id"].unique().sort()
    readers = active.shuffle(seed=0).head(options.readers + WARM_UP_READERS).to_list()
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as home:
        site = Installation(Path(home))
        measure_import(site, options.data, events, now)
        show("job nightly", str(cost_of(site, "job", "nightly")))
        measure_pages(site, readers)


if __name__ == "__main__":
    main()
