"""Checks whether articles' pages still stand, a few at a time for each site."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence

from asgiref.sync import async_to_sync, sync_to_async

from newsrec.articles.by_url import articles_at
from newsrec.articles.links import site_of
from newsrec.base import clock
from newsrec.base.config import config
from newsrec.base.outcome import Outcome
from newsrec.fetcher.errors import FeedError, StatusError
from newsrec.fetcher.fetch import Limits
from newsrec.models import FeedSource
from newsrec.sources.feeds.crawler import Crawler, OutOfTimeError
from newsrec.sources.feeds.intake import ReadOptions
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.web_pages import check_times, due, reading
from newsrec.sources.web_pages.gone import BrokenSiteError
from newsrec.storage.mongo import Document

PAGES_A_SITE = 30
FAILURES_A_SITE = 3
SITES_AT_ONCE = 8
RUN_SECONDS = 60

logger = logging.getLogger(__name__)


def check_due(time: int) -> str:
    return _said(_run(due.most_overdue(due.own_sites(), time, only_due=True)))


def check_early(time: int) -> str:
    """Checks each site's most overdue pages, and then those that would be due next."""
    return _said(_run(due.most_overdue(due.own_sites(), time)))


def check_sites_of(sources: Iterable[FeedSource]) -> Outcome:
    """Checks these sources' sites as `check_early` does, and counts the articles that changed."""
    sites = due.sites_of(source.url for source in sources)
    return Outcome(updated=_run(due.most_overdue(sites, clock.now())).updated)


async def check_now(urls: Iterable[str], robots: Robots) -> Outcome:
    """Checks the articles at these URLs. Any that can't be checked now are the job's first."""
    found = list(filter(due.may_change, (await sync_to_async(articles_at)(list(urls))).values()))
    for document in found:
        check_times.note_doubted(document["number"], clock.now())
    return await _check_all(found, robots)


def _run(documents: Sequence[Document]) -> Outcome:
    return async_to_sync(_check_all)(documents, Robots(Crawler(Limits.configured(), RUN_SECONDS)))


def _said(outcome: Outcome) -> str:
    if not config().check_pages:
        return "Checks are turned off"
    return (
        f"{outcome.updated + outcome.unchanged:,} pages checked, {outcome.rejected:,} failed; "
        f"{outcome.updated:,} articles withdrawn, restored or updated"
    )


async def _check_all(documents: Sequence[Document], robots: Robots) -> Outcome:
    by_site: defaultdict[str, list[Document]] = defaultdict(list)
    for document in documents if config().check_pages else ():
        by_site[site_of(document["url"])].append(document)
    slots = asyncio.Semaphore(SITES_AT_ONCE)

    async def in_turn(site: str) -> Outcome:
        async with slots:
            return await _check_site(site, by_site[site][:PAGES_A_SITE], robots)

    return sum(await asyncio.gather(*map(in_turn, by_site)), Outcome())


async def _check_site(site: str, documents: Sequence[Document], robots: Robots) -> Outcome:
    """Checks one site's pages in order, until it seems to be down or asks to be left alone."""
    total, options = Outcome(), ReadOptions(config().time_zone)
    for document in documents:
        if total.rejected >= FAILURES_A_SITE or check_times.is_left_alone(site):
            break
        try:
            visit = await reading.visit(document["url"], robots)
            total += await reading.act_on(visit, robots, options, add=None)
        except OutOfTimeError:
            break
        except reading.RefusedError:
            total += Outcome(unchanged=1)
        except BrokenSiteError as error:
            logger.warning("%s %s, so nothing is withdrawn", document["url"], error)
            check_times.note_checked(document["number"], clock.now())
            return total + Outcome(rejected=1)
        except FeedError as error:
            total += Outcome(rejected=1)
            if isinstance(error, StatusError):
                check_times.leave_alone(site, error.retry_after)
        except Exception:  # whatever one page sets off, the others must go on
            logger.exception("Checking %s failed", document["url"])
            total += Outcome(rejected=1)
        check_times.note_checked(document["number"], clock.now())
    return total
