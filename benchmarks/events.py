"""How many events `POST /events` makes durable, beside a bare SQLite table.

python -m benchmarks.events DATA [--home FOLDER] [--batches 100] [--rounds 5] [--seconds 5]

Four clients post batches of reads to one web process, while the rest of `up` runs. The baseline
makes one commit a batch to a table with a unique id, on the same disk. They take turns.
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

from benchmarks import loaded, posting, traffic
from benchmarks.loaded import Loaded
from benchmarks.site import show
from newsrec.base.addresses import redis_url
from newsrec.base.config import Config
from newsrec.storage.redis import FORMAT
from tests.support.processes import eventually

BATCH = 100
MOST_A_SECOND = 40_000  # events, for which bodies are made. A quicker site ends its round early.
BASELINE_BATCHES = 500


class Rates(NamedTuple):
    """Events a second."""

    site: float
    baseline: float


def one_round(site: Loaded, seconds: float, size: int = BATCH) -> Rates:
    """Returns the site's rate and the baseline's, and leaves the stream with nothing to do."""
    count = max(round(seconds * MOST_A_SECOND / size), BASELINE_BATCHES)
    bodies = [traffic.reads(site, site.readers, size).body or b"" for _ in range(count)]
    baseline, before = bare_table_rate(site, bodies[:BASELINE_BATCHES]), last_in_log(site)
    headers = {"Authorization": f"Bearer {site.key}"}
    requests = [posting.request("/events", headers, body) for body in bodies]
    answered, elapsed = posting.send(site.running.url, requests, seconds)
    if (logged := last_in_log(site) - before) != answered * size:
        raise SystemExit(f"{answered * size:,} were acknowledged, but the log gained {logged:,}.")
    wait_for_stream(site)
    return Rates(logged / elapsed, baseline)


def bare_table_rate(site: Loaded, bodies: list[bytes]) -> float:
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


def main() -> None:
    parser = loaded.parser(__doc__)
    parser.add_argument("--batches", type=int, nargs="*", default=[BATCH])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=5)
    options = parser.parse_args()
    with loaded.running(options) as site:
        for size in options.batches:
            rounds = [one_round(site, options.seconds, size) for _ in range(options.rounds)]
            rate, baseline = map(median, zip(*rounds, strict=True))
            ratios = [each.site / each.baseline for each in rounds]
            spread = f"{median(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f})"
            show(f"batches of {size:,}", f"{rate:,.0f} a second, {spread} of {baseline:,.0f}")


if __name__ == "__main__":
    main()
