"""Fills the demo's home with today's news, and keeps its simulated readers reading."""

import time
from typing import Any, NoReturn

import polars as pl

from newsrec.accounts import profiles
from newsrec.articles import publishing
from newsrec.articles.fields import ARTICLES
from newsrec.base import clock
from newsrec.files.values import clean
from newsrec.ops.demo import audience, follow_graph, newsroom
from newsrec.pages import events
from newsrec.pages.jobs import GROUPS, HOT, PORTRAITS
from newsrec.pages.serving import PageRequest, next_page
from newsrec.pages.site_cache import SiteCache
from newsrec.related.jobs import RELATED
from newsrec.reports.jobs import ROLLUPS
from newsrec.scheduling.registry import nightly_jobs
from newsrec.storage.log import events as log
from newsrec.storage.log.event_rows import GIVEN
from newsrec_core.time import HOUR

HISTORY = 60 * HOUR
LIVE_VISITS_AN_HOUR = 600
REDATED_AFTER = HOUR
FOR_THE_FIRST_PAGE = (RELATED, PORTRAITS, HOT, GROUPS, ROLLUPS)


def seed() -> None:
    """Publishes the articles, and simulates the reading done since the demo last ran."""
    now = clock.now()
    rows = _publish(now)
    profiles.set_profiles(audience.readers())
    latest = log.after(log.last_sequence() - 1, 1)["time"].to_list()
    visits = audience.events(rows, max([now - HISTORY, *latest]), now)
    events.load(pl.DataFrame(visits, GIVEN))
    for job in FOR_THE_FIRST_PAGE:
        job.run()
    follow_graph.connect(audience.readers())


def run_remaining_jobs() -> None:
    """Runs the nightly jobs that the first page doesn't need."""
    for job in nightly_jobs():
        if job not in FOR_THE_FIRST_PAGE:
            job.run()


def keep_reading() -> NoReturn:
    dated = since = clock.now()
    rows, site_cache = _publish(dated), SiteCache()
    while True:
        time.sleep(2)
        now = clock.now()
        if now - dated > REDATED_AFTER:
            rows, dated = _publish(now), now
        acts = audience.events(rows, max(since, now - HOUR), now, LIVE_VISITS_AN_HOUR)
        # Readers get a page before they read, so that the desk has pages and clicks to show.
        pages = {
            id: next_page(PageRequest(id, surface="simulated"), site_cache.refreshed()).request_id
            for id in {act["reader_id"] for act in acts if act["type"] == "read"}
        }
        events.record([{**act, "request_id": pages.get(act["reader_id"])} for act in acts])
        since = now


def _publish(now: int) -> list[dict[str, Any]]:
    rows = newsroom.articles(now)
    publishing.publish([{name: clean(ARTICLES[name], row[name]) for name in row} for row in rows])
    return rows
