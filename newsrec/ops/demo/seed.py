"""Fills the demo's home with today's news, and keeps its simulated readers reading."""

import time
from dataclasses import replace
from functools import partial
from typing import NoReturn

from newsrec.accounts import profiles
from newsrec.articles import publishing
from newsrec.articles.fields import ARTICLES
from newsrec.base import clock
from newsrec.experiments.jobs import EXPERIMENTS
from newsrec.files.values import clean
from newsrec.ops.demo import follow_graph, history, newsroom, population
from newsrec.ops.demo.places import Place, ShownPage
from newsrec.ops.demo.population import SimulatedReader
from newsrec.pages import events, layouts
from newsrec.pages.jobs import GROUPS, HOT, PORTRAITS
from newsrec.pages.site_cache import SiteCache
from newsrec.related.jobs import RELATED
from newsrec.reports.jobs import ROLLUPS
from newsrec.scheduling.registry import nightly_jobs
from newsrec_core.article import Article
from newsrec_core.query import Query
from newsrec_core.time import HOUR, MINUTE

REDATED_AFTER = HOUR
FOR_THE_FIRST_PAGE = (RELATED, PORTRAITS, HOT, GROUPS, ROLLUPS)


def seed() -> None:
    """Publishes the articles, and simulates the reading done since the demo last ran."""
    now = clock.now()
    _publish(now)
    profiles.set_profiles(
        [each | {"subscriber_as_of": now - history.LENGTH} for each in population.profiles()]
    )
    history.fill(now)
    for job in FOR_THE_FIRST_PAGE:
        job.run()
    follow_graph.connect(population.profiles())


def run_remaining_jobs() -> None:
    """Counts the holdback, and runs the nightly jobs that the first page doesn't need."""
    for job in (EXPERIMENTS, *nightly_jobs()):
        if job not in FOR_THE_FIRST_PAGE:
            job.run()


def keep_reading() -> NoReturn:
    dated = since = clock.now()
    serve = partial(served_by_the_engine, site_cache := SiteCache())
    audience = history.audience_from(since, serve)
    while True:
        time.sleep(2)
        now = clock.now()
        if now - dated > REDATED_AFTER:
            _publish(dated := now)
        if now - since > MINUTE:  # the machine slept, and the engine serves no past page
            audience = history.audience_from(now, serve)
        site_cache.refreshed()
        events.record(audience.events_until(since := now, lambda _: history.LIVE_VISITS_AN_HOUR))


def served_by_the_engine(
    site_cache: SiteCache, reader: SimulatedReader, place: Place, _time: int, last: Article | None
) -> ShownPage:
    arms = site_cache.treatment(reader.id).arms
    modules = [replace(module, article=last) for module in place.modules_in(arms)]
    query = partial(Query, surface=place.surface, device=reader.device, region=reader.region)
    page = layouts.serve(layouts.LayoutRequest(reader.id, modules, query), site_cache)
    picks = (pick for slate in page.slates for pick in slate.picks)
    return ShownPage.of(page.request_id, picks, page.cards, site_cache.snapshot.catalogue)


def _publish(now: int) -> None:
    rows = [*newsroom.archive(now), *newsroom.articles(now)]
    publishing.publish([{name: clean(ARTICLES[name], row[name]) for name in row} for row in rows])
