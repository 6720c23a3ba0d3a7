"""Every process of a site gets `kill -9` under load, and Redis loses the end of its file."""

import json
import os
import time
from collections import Counter, defaultdict
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from newsrec.experiments.metrics import COLUMNS
from tests.experiments.running import arms
from tests.support.processes import Installation, eventually
from tests.system.crashes.load import READERS, Load

pytestmark = pytest.mark.boots

ARTICLES = 100  # as many as a page may have, and more than any reader gets through
PARTS = "--only=web,stream,live,batch,scheduler"
COUNT = """
from newsrec.scheduling.registry import on_demand
from newsrec.pages import counter_subscriber, stream
stream.settle()
for name in ("hot", "rollups", "experiments"):
    on_demand(name).run()
(copy := counter_subscriber.CounterSubscriber()).catch_up()
counts = copy.counters.by_article
print(counts.readers[1:, 1].sum(), counts.readers[1:, 2].sum(), round(counts.served[1:].sum()))
"""


def kill_everything(installation):
    """All are stopped first, so that none outlives another long enough to tidy up."""
    while processes := installation.processes():
        for signal in (psutil.Process.suspend, psutil.Process.kill):
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    signal(process)


def all_that_is_left(http, reader):
    page = http.get(f"/readers/{reader}/recommended?limit={ARTICLES}&peek=true").json()
    return {item["id"] for item in page["items"]}


@pytest.fixture(scope="module")
def crash(tmp_path_factory):
    site, load = Installation(tmp_path_factory.mktemp("home"), minute_seconds=1), Load()
    articles = [{"id": f"a{number}", "title": f"a{number}"} for number in range(ARTICLES)]
    (site.home / "articles.json").write_text(json.dumps(articles))
    with site.up(PARTS) as running, running.client(key := site.insert_key()) as http:
        http.put("/experiments/test", json={"arms": arms()}).raise_for_status()
        site.call("import", "articles", site.home / "articles.json")
        [journal] = site.home.glob("redis/appendonlydir/*.incr.aof")
        with load.on(http):
            eventually(lambda: len(load.acknowledged) > 50)
            then, size = len(load.acknowledged), journal.stat().st_size
            eventually(lambda: len(load.acknowledged) > then + 100)
            time.sleep(1)
            killed_at = time.monotonic()
            kill_everything(site)
    os.truncate(journal, size)
    with site.up("--only=web,stream") as running, running.client(key) as http:
        # At once, since the site has said that it is ready.
        left = {f"r{number}": all_that_is_left(http, f"r{number}") for number in range(READERS)}
        yield SimpleNamespace(site=site, http=http, load=load, killed_at=killed_at, left=left)


def test_pages_repeat_nothing_from_more_than_a_second_before(crash):
    served = defaultdict(set)
    for when, reader, articles in crash.load.pages:
        if when < crash.killed_at - 1:
            served[reader].update(articles)
    for reader, left in crash.left.items():
        assert left and served[reader]
        assert not left & served[reader]


def test_no_acknowledged_event_is_lost(crash):
    logged = {id for (id,) in crash.site.rows("log", "SELECT id FROM log_events")}
    acknowledged = [event for batch in crash.load.acknowledged for event in batch]
    assert {event["id"] for event in acknowledged} <= logged
    for event in acknowledged:
        assert event["article_id"] not in crash.left[event["reader_id"]]


def test_nothing_counts_twice_though_all_is_sent_again(crash):
    site, http = crash.site, crash.http
    for batch in crash.load.sent:
        http.post("/events", json=batch).raise_for_status()
    clicks = [read for read, _ in crash.load.sent]
    reads = Counter(article for _, article in {(c["reader_id"], c["article_id"]) for c in clicks})
    assert site.rows("log", "SELECT COUNT(*) FROM log_events") == [(2 * len(clicks),)]

    pages = {id for (id,) in site.rows("log", "SELECT request_id FROM log_exposures")}
    counters = site.call("shell", "--no-imports", "--command", COUNT).stdout
    assert list(map(float, counters.split())) == [reads.total(), reads.total(), 2 * len(pages)]

    def hot_values():
        return {
            item["id"]: item["hot_value"] for item in http.get("/hot?limit=100").json()["items"]
        }

    hot = {f"a{number}": (0.6 + 0.1) * 10 * reads[f"a{number}"] for number in range(ARTICLES)}
    eventually(lambda: hot_values() == pytest.approx(hot, rel=0.01))

    sums = "SELECT SUM(pages), SUM(reads) FROM newsrec_sitehour"
    assert site.rows("django", sums) == [(len(pages), reads.total())]

    units = site.rows("django", "SELECT row FROM newsrec_experimentunit")
    totals = dict(zip(COLUMNS, sum(np.frombuffer(row, "<i4") for (row,) in units), strict=True))
    assert (totals["served"], totals["reads"]) == (2 * len(pages), reads.total())
