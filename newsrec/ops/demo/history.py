"""Simulates the weeks before the demo started, or the time since it last ran."""

import math

import polars as pl

from newsrec.ops.demo import trials
from newsrec.ops.demo.audience import Audience
from newsrec.ops.demo.past_pages import PastPages
from newsrec.ops.demo.places import Server
from newsrec.pages import events, subscribers
from newsrec.pages.site_cache import SiteCache
from newsrec.storage.log import events as log
from newsrec.storage.log.event_rows import GIVEN
from newsrec_core.time import DAY, HOUR

LENGTH = 21 * DAY
STEP = 8 * HOUR  # after each, headline tests move their shares
VISITS_AN_HOUR = 20  # on average, by now
DOUBLES_IN = 10 * DAY  # the site is growing, which keeps the earlier weeks quick to simulate
BUSIEST_HOUR = 14  # UTC
LIVE_VISITS_AN_HOUR = 120  # while the demo runs, so that its figures can be seen to move
RUSH = HOUR  # traffic doubles toward that in this time, which gives the latest articles readers


def fill(now: int) -> None:
    latest = log.after(log.last_sequence() - 1, 1)["time"].to_list()
    time = max([now - LENGTH, *latest])
    if not latest:
        trials.start_holdback(time)

    def visits_an_hour(at: int) -> float:
        rhythm = 1 + 0.6 * math.cos(math.tau * (at - BUSIEST_HOUR * HOUR) / DAY)
        usual = VISITS_AN_HOUR * rhythm * math.pow(2, (at - now) / DOUBLES_IN)
        return usual + (LIVE_VISITS_AN_HOUR - usual) * math.pow(2, (at - now) / RUSH)

    site_cache, tests = SiteCache(), trials.PastHeadlineTests()
    site_cache.refresh_from_mongodb()
    pages = PastPages(site_cache, leads=trials.variants_by_article())
    audience = audience_from(time, pages)
    while time < now:
        site_cache.refresh_from_sql()
        site_cache.refresh_from_mongodb()  # which has a test's winner
        time = min(time + STEP, now)
        happened = audience.events_until(time, visits_an_hour)
        pages.save()
        events.load(pl.DataFrame(happened, GIVEN))
        tests.catch_up(time)
    tests.finish()


def audience_from(time: int, serve: Server) -> Audience:
    paying = (each["id"] for each in subscribers.all_profiles() if each["subscriber"])
    return Audience(time, serve, paying, trials.headline_effects())
