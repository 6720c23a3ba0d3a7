"""Friends' notifications and pages under `up`: idle, and while one event reaches very many readers.

python -m benchmarks.fan_out [--followers 500000] [--partitions 1] [--webhook]
"""

import argparse
import threading
import time
from collections.abc import Callable, Iterator
from itertools import count

import httpx
import numpy as np

from benchmarks.made_up_graph import STAR, store, temporary_home
from benchmarks.site import ask, show
from tests.support import web_server
from tests.support.processes import Installation, eventually

ARTICLES = 2000
FRIENDS = 200  # of a reader whose page is timed; each has liked five articles
IDLE_SECONDS = 15
PAUSE_SECONDS = 0.02


def like(http: httpx.Client, reader: str, *articles: str) -> None:
    events = [{"reader_id": reader, "article_id": id, "type": "like"} for id in articles]
    http.post("/events", json=events).raise_for_status()


def notification_seconds(http: httpx.Client, number: int) -> float:
    """Returns the time from the second friend's like until the inbox shows it."""
    reader, article = f"probe{number}", f"a{number % ARTICLES}"
    for friend in ("first", "second"):
        http.put(f"/readers/{reader}/follows/{friend}{number}").raise_for_status()
    like(http, f"first{number}", article)
    start = time.perf_counter()
    like(http, f"second{number}", article)
    eventually(lambda: http.get(f"/readers/{reader}/notifications").json()["items"], 120)
    return time.perf_counter() - start


def measure(
    label: str, http: httpx.Client, probes: Iterator[int], is_over: Callable[[], bool]
) -> None:
    pages: dict[str, list[float]] = {"loner": [], "sociable": []}
    done = threading.Event()

    def turn_pages() -> None:
        while not done.wait(PAUSE_SECONDS):
            for kind, times in pages.items():
                times.append(ask(http, f"{kind}{len(times) % 20}", "recommended").inside_ms)

    (reading := threading.Thread(target=turn_pages)).start()
    waits = []
    while not is_over():
        waits.append(notification_seconds(http, next(probes)))
    done.set()
    reading.join()
    median, p95, longest = np.percentile(waits, [50, 95, 100])
    figures = f"median {median:.2f} s, p95 {p95:.2f} s, longest {longest:.2f} s"
    show(f"{label}: {len(waits)} notifications", figures)
    for whose, times in zip(("no follows", f"{FRIENDS} follows"), pages.values(), strict=True):
        median, p95 = np.percentile(times, [50, 95])
        show(f"  {len(times):,} pages, {whose}", f"median {median:.2f} ms, p95 {p95:.2f} ms")


def stock() -> None:
    from newsrec.articles import publishing
    from newsrec.base import clock
    from newsrec.pages import events
    from newsrec.social.changes import RelationChange, apply

    old = clock.now() - 12 * 3600 * 1000
    facts = {"title": "News", "published_at": old}
    publishing.publish([{"id": f"a{n}", "category": f"c{n % 9}", **facts} for n in range(ARTICLES)])
    for reader in range(20):
        apply([RelationChange(f"sociable{reader}", f"friend{friend}") for friend in range(FRIENDS)])
    liked = np.random.default_rng(0).integers(ARTICLES, size=FRIENDS * 5).tolist()
    events.record(
        [
            {"reader_id": f"friend{n % FRIENDS}", "article_id": f"a{a}", "type": kind, "time": old}
            for n, a in enumerate(liked)
            for kind in ("read", "like")
        ]
    )


def cpu_seconds(site: Installation) -> float:
    wide = [each for each in site.processes() if each.name().startswith("wide.")]
    return sum(sum(each.cpu_times()[:2]) for each in wide)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--followers", type=int, default=500_000)
    parser.add_argument("--partitions", type=int, default=1)
    parser.add_argument("--webhook", action="store_true", help="deliver to one on loopback too")
    options = parser.parse_args()
    with temporary_home() as home:
        from newsrec.models import Notification

        store(home, options.followers + 1, np.arange(2, options.followers + 2) << 32 | STAR)
        stock()
        settings = {"push_partitions": options.partitions, "fetch_private_networks": "127.0.0.1"}
        site, probes = Installation(home, **settings), count()
        key = site.run("key", "create", "benchmark", "--role", "editor").stdout.split()[-1]
        last = range(options.followers + 2 - options.partitions, options.followers + 2)
        headers = {"Authorization": f"Bearer {key}"}
        with (
            web_server.running(web_server.Server()) as receiver,
            site.up() as running,
            httpx.Client(base_url=f"{running.url}/api/v1", headers=headers) as http,
        ):
            if options.webhook:
                receiver.socket.listen(128)
                http.put("/webhooks/all", json={"url": receiver.serve("/", "")}).raise_for_status()
            show("the first after the start", f"{notification_seconds(http, next(probes)):.2f} s")
            until = time.monotonic() + IDLE_SECONDS
            measure("baseline, idle", http, probes, lambda: time.monotonic() > until)
            start, cpu = time.perf_counter(), cpu_seconds(site)
            http.put(
                "/articles/big", json={"title": "Big", "author": f"r{STAR}"}
            ).raise_for_status()
            reached = Notification.objects.filter(reader__in=last)
            measure("during the fan-out", http, probes, lambda: reached.count() == len(last))
            took = f"{time.perf_counter() - start:.0f} s, {cpu_seconds(site) - cpu:.0f} s of CPU"
            show(f"{Notification.objects.filter(kind='published').count():,} inboxes reached", took)
            show("  webhook deliveries by then", f"{len(receiver.visits):,}")
            print("\nWhat the site printed:")


if __name__ == "__main__":
    main()
