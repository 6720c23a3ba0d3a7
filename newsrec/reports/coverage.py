"""Records how widely the last day's slots and reads were spread, and says when that narrows."""

from statistics import median

import numpy as np

from exposure.concentration import spread_of
from newsrec.base.time import as_datetime
from newsrec.pages import stream
from newsrec.pages.site_cache import SiteCache
from newsrec.reports import coverage_store
from newsrec.storage.log import exposures
from newsrec_core.arrays import Integers, numbers
from newsrec_core.time import DAY, HOUR

MOST_PAGES = 200_000  # of the day's latest, which bounds the job on a large site
USUAL_DAYS = 14
NARROW = 0.5  # of the usual effective number of articles


def record(time: int) -> str:
    stream.settle()
    snapshot = SiteCache().refreshed().snapshot
    new = snapshot.catalogue.everything.as_of(time, DAY)
    pages, slots = _slots_since(time - DAY)
    served = spread_of(slots, new)
    read = spread_of(snapshot.counters.by_article.reads_since(time - DAY + HOUR), new)
    today = (as_datetime(time).date() - coverage_store.FIRST_DAY).days
    earlier = [day for day in coverage_store.latest(USUAL_DAYS + 1) if day["_id"] < today]
    coverage_store.save(today, {"pages": pages, "served": served._asdict(), "read": read._asdict()})
    if not pages:
        return "No page was served in the last day"
    outcome = (
        f"Pages showed {served.articles:,} articles, and {served.coverage:.0%} of the new ones; "
        f"ten took {served.leaders:.0%} of the slots"
    )
    usual = [day["served"]["effective"] for day in earlier if day["pages"]]
    if usual and served.effective < NARROW * median(usual):
        outcome += ". That is far narrower than usual: one big story, or a feedback loop"
    return outcome


def _slots_since(time: int) -> tuple[int, Integers]:
    pages = [page for page in exposures.latest_pages(MOST_PAGES) if page.time > time]
    return len(pages), np.bincount(numbers(item[0] for page in pages for item in page.items))
