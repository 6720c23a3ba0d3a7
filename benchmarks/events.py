"""Rounds of `POST /events` from four clients, each beside a bare SQLite table.

The baseline makes one commit a batch to a table with a unique id, on the same disk.
"""

import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import NamedTuple

import orjson
from redis import Redis

from benchmarks import load, posting, single_events, traffic
from benchmarks.loaded import Loaded
from benchmarks.site import show
from newsrec.base.addresses import redis_url
from newsrec.base.config import Config
from newsrec.storage.redis import FORMAT
from tests.support.processes import eventually

BATCH = 100
# Bodies are made for these rates. A quicker site ends its round early.
MOST_EVENTS_A_SECOND, MOST_REQUESTS_A_SECOND = 40_000, 3000
BASELINE_BATCHES = 500


class Rates(NamedTuple):
    """Events a second."""

    site: float
    baseline: float


def one_round(site: Loaded, seconds: float, size: int = BATCH) -> Rates:
    """Returns the site's rate and the baseline's, and leaves the stream with nothing to do."""
    count = round(seconds * min(MOST_EVENTS_A_SECOND / size, MOST_REQUESTS_A_SECOND))
    headers = {"Authorization": f"Bearer {site.key}"}
    requests = [posting.request("/events", headers, body) for body in _reads(site, size, count)]
    baseline, before = bare_table_rate(site, size), last_in_log(site)
    answered, elapsed = posting.send(site.running.url, requests, seconds)
    if (logged := last_in_log(site) - before) != answered * size:
        raise SystemExit(f"{answered * size:,} were acknowledged, but the log gained {logged:,}.")
    wait_for_stream(site)
    return Rates(logged / elapsed, baseline)


def one_round_of_singles(site: Loaded, seconds: float, way: str) -> Rates:
    """Returns the rates for one event a request, sent in one of `single_events.WAYS`."""
    requests = single_events.WAYS[way](site, round(seconds * MOST_REQUESTS_A_SECOND))
    baseline = bare_table_rate(site, 1)
    answered, elapsed = posting.send(site.running.url, requests, seconds)
    wait_for_stream(site)
    return Rates(answered / elapsed, baseline)


def _reads(site: Loaded, size: int, count: int) -> list[bytes]:
    return [traffic.reads(site, site.readers, size).body or b"" for _ in range(count)]


def bare_table_rate(site: Loaded, size: int) -> float:
    bodies = _reads(site, size, BASELINE_BATCHES)
    batches = [[tuple(event.values()) for event in orjson.loads(body)] for body in bodies]
    with (
        tempfile.TemporaryDirectory(dir=site.installation.home) as folder,
        closing(sqlite3.connect(Path(folder, "bare.sqlite3"))) as database,
    ):
        database.executescript("""
            PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
            CREATE TABLE events (id UNIQUE, reader_id, article_id, type, time, device)""")
        start = time.perf_counter()
        for rows in batches:
            with database:
                database.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", rows)
        return sum(map(len, batches)) / (time.perf_counter() - start)


def last_in_log(site: Loaded) -> int:
    return int(site.installation.rows("log", "SELECT max(sequence) FROM log_events")[0][0])


def wait_for_stream(site: Loaded) -> None:
    goal, mark = last_in_log(site), f"newsrec:{FORMAT}:{{signals}}:mark"
    with Redis.from_url(redis_url(Config(home=site.installation.home))) as redis:
        eventually(lambda: int(redis.get(mark).partition(b"-")[0]) >= goal, 600)


def show_rounds(label: str, rounds: list[Rates]) -> None:
    rate, baseline = map(median, zip(*rounds, strict=True))
    ratios = [each.site / each.baseline for each in rounds]
    show(label, f"{rate:,.0f} a second, {load.spread(ratios)} of {baseline:,.0f}")
