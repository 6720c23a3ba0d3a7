"""How many events `POST /events` makes durable, while 100 pages a second are served.

python -m benchmarks.events DATA [--home FOLDER] [--batches 100 1000] [--seconds 20]

The baseline commits the same batches to one SQLite table with a unique id, on the same disk.
"""

import sqlite3
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import orjson
from redis import Redis

from benchmarks import loaded, traffic
from benchmarks.site import show
from benchmarks.traffic import Answers
from newsrec.base.addresses import redis_url
from newsrec.base.config import Config
from newsrec.storage.redis import FORMAT
from tests.support.processes import eventually

PAGES_A_SECOND = 100
PAGE_CLIENTS = 4


def plain_sqlite_rate(site: loaded.Loaded, size: int, seconds: float) -> float:
    spent, stored = 0.0, 0
    with (
        tempfile.TemporaryDirectory(dir=site.installation.home) as folder,
        closing(sqlite3.connect(Path(folder, "plain.sqlite3"))) as database,
    ):
        database.executescript("""
            PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
            CREATE TABLE events (id UNIQUE, reader_id, article_id, type, time, device)""")
        while spent < seconds:
            batch = orjson.loads(traffic.reads(site, site.readers, size).body or b"")
            rows, start = [tuple(event.values()) for event in batch], time.perf_counter()
            with database:
                database.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", rows)
            spent, stored = spent + time.perf_counter() - start, stored + size
    return stored / spent


def last_in_log(site: loaded.Loaded) -> int:
    with closing(sqlite3.connect(site.installation.home / "log.sqlite3")) as log:
        return int(log.execute("SELECT max(sequence) FROM log_events").fetchone()[0])


def seconds_until_folded(site: loaded.Loaded) -> float:
    goal, start = last_in_log(site), time.perf_counter()
    with Redis.from_url(redis_url(Config(home=site.installation.home))) as redis:
        mark = f"newsrec:{FORMAT}:{{signals}}:mark"
        eventually(lambda: int(redis.get(mark).partition(b"-")[0]) >= goal, 600)
    return time.perf_counter() - start


def pages_beside(site: loaded.Loaded, threads: ThreadPoolExecutor, seconds: float) -> Answers:
    ask = partial(traffic.send, site, partial(traffic.page, site.readers), seconds)
    return Answers.joined(list(threads.map(ask, [PAGES_A_SECOND / PAGE_CLIENTS] * PAGE_CLIENTS)))


def measure(site: loaded.Loaded, size: int, senders: int, seconds: float) -> None:
    batch, before = partial(traffic.reads, site, site.readers, size), last_in_log(site)
    with ThreadPoolExecutor(senders + PAGE_CLIENTS) as threads:
        start = time.perf_counter()
        sending = [threads.submit(traffic.send, site, batch, seconds) for _ in range(senders)]
        pages = pages_beside(site, threads, seconds)
        posts = Answers.joined([each.result() for each in sending])
        elapsed = time.perf_counter() - start
    lag, acknowledged = seconds_until_folded(site), len(posts.milliseconds) * size
    rate, plain = acknowledged / elapsed, plain_sqlite_rate(site, size, seconds / 10)
    show(f"batches of {size:,}", f"{rate:,.0f} a second, {rate / plain:.2f}× of {plain:,.0f}")
    show("  a batch", str(posts))
    show("  in the log", f"{last_in_log(site) - before:,} of {acknowledged:,} acknowledged")
    show("  all in the counters", f"{lag:.1f} s after the last")
    show(f"  pages, {len(pages.milliseconds) / elapsed:.0f} a second", str(pages))


def main() -> None:
    parser = loaded.parser(__doc__)
    parser.add_argument("--batches", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--senders", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    with loaded.running(options) as site:
        with ThreadPoolExecutor(PAGE_CLIENTS) as threads:
            show("baseline: pages with no events", str(pages_beside(site, threads, 10)))
        for size in options.batches:
            measure(site, size, options.senders, options.seconds)


if __name__ == "__main__":
    main()
