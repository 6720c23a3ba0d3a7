"""Reads the unknown pages that the widget met, and adds those that are new, public articles."""

import asyncio
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from asgiref.sync import async_to_sync, sync_to_async

from newsrec.articles.by_url import articles_at
from newsrec.articles.links import canonical, site_of
from newsrec.base import clock
from newsrec.base.config import config
from newsrec.fetcher.errors import FeedError, StatusError
from newsrec.fetcher.fetch import Limits
from newsrec.sources.feeds.crawler import Crawler, OutOfTimeError
from newsrec.sources.feeds.intake import ReadOptions
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.web_pages import (
    check_times,
    dates,
    gone,
    intake,
    reading,
    refusals,
    unknown_pages,
)
from newsrec.sources.web_pages.headlines import headline
from newsrec.sources.web_pages.page import Page
from newsrec.sources.web_pages.reading import RefusedError
from newsrec.sources.web_pages.unknown_pages import Request, without_query
from newsrec.storage import articles, redis
from newsrec.storage.mongo import Document
from newsrec_core.time import DAY

AT_ONCE = 100
RUN_SECONDS = 60
FAILURES_A_SITE = 3
REASONS_GIVEN = 5

logger = logging.getLogger(__name__)


def read_waiting(time: int) -> str:
    """Reads the pages that wait. Its answer tells an editor why any weren't added."""
    run = _Run()
    async_to_sync(run.read_all)()
    counts = f"{run.added:,} articles added, {len(run.reasons):,} pages left out"
    return "; ".join([counts, *run.reasons[-REASONS_GIVEN:]])


class _RememberingRobots(Robots):
    """Robots that keep each site's rules for a minute, since a run often reads only one page."""

    async def robots_txt(self, address: str) -> bytes:
        key = redis.key("unknown-pages", address)
        text: bytes | None = redis.client().get(key)
        if text is None:
            text = await super().robots_txt(address)
            redis.client().set(key, text, ex=config().minute_seconds)
        return text


class _Run:
    def __init__(self) -> None:
        self.added = 0
        self.reasons: list[str] = []
        self._failures: Counter[str] = Counter()
        self._robots = _RememberingRobots(Crawler(Limits.configured(), RUN_SECONDS))
        self._options = ReadOptions(config().time_zone)

    async def read_all(self) -> None:
        while requests := unknown_pages.take(AT_ONCE):
            by_site = defaultdict(list)
            for request in requests if config().widget_adds_pages else ():
                by_site[site_of(request.url)].append(request)
            await asyncio.gather(*(self._read_site(*each) for each in by_site.items()))
            await self._robots.rest()

    async def _read_site(self, site: str, requests: Sequence[Request]) -> None:
        for request in requests:
            if self._failures[site] >= FAILURES_A_SITE or check_times.is_left_alone(site):
                return
            try:
                await self._read(request)
            except OutOfTimeError:
                unknown_pages.forget(request.url)
            except FeedError as error:
                self._failures[site] += 1
                self._leave_out(request.url, error)
                if isinstance(error, StatusError):
                    check_times.leave_alone(site, error.retry_after)
            except Exception:  # whatever one page sets off, the others must go on
                logger.exception("Reading %s failed", request.url)

    async def _read(self, request: Request) -> None:
        """Reads a page, but first without its query, which seldom does more than track a reader."""
        url, bare = request.url, without_query(request.url)
        if bare != url and request.allows(bare) and unknown_pages.is_new(bare):
            await self._add(request, bare)
        if bare == url:
            await self._add(request, url)
        elif not await _is_known(bare) and unknown_pages.may_try_variant(url):
            if await self._add(request, url):
                unknown_pages.note_variant_added(url)
        else:
            unknown_pages.forget(url)

    async def _add(self, request: Request, url: str) -> bool:
        """Adds a page's article, and says whether it did. It changes no article that exists."""
        try:
            page = await self._new_page(request, url)
            # Only the canonical page itself is sure to hold nothing that the visitor chose.
            if page and canonical(page.url) != canonical(page.served_from):
                page = await self._new_page(request, page.url)
            if page is None:
                return False
            await sync_to_async(_check_public_article)(page, self._options.zone)
            if twin := await sync_to_async(_namesake)(page, self._options.zone):
                await self._check_replaced(twin, page)
            if await _is_known(page.url):
                return False
            options = replace(self._options, labels={"editions": request.editions}, source=url)
            self.added += (await sync_to_async(intake.add)(page, options)).added
        except RefusedError as error:
            self._leave_out(url, error)
            # A page that is missing or private now may be published in a minute.
            if not isinstance(error, reading.NoPageError):
                unknown_pages.note_no_article(url)
            return False
        return True

    async def _new_page(self, request: Request, url: str) -> Page | None:
        """Fetches a page, or returns None if an article has its URL, even a withdrawn one."""
        if await _is_known(url):
            return None
        if not request.allows(url):
            raise RefusedError(f"names {url} as its canonical page, which the key doesn't cover")
        page = await sync_to_async((await reading.visit(url, self._robots, request.allows)).page)()
        return None if await _is_known(page.served_from, page.url) else page

    async def _check_replaced(self, twin: Document, page: Page) -> None:
        """Checks an article that a new page repeats, and refuses the page if that one stands."""
        if "withdrawn_at" not in twin:
            visit = await reading.visit(twin["url"], self._robots)
            await reading.act_on(visit, self._robots, self._options, add=None)
            if visit.is_gone or await _is_known(page.url):
                return
        if not gone.is_gone(twin):
            raise RefusedError(f"repeats the article at {twin['url']}")

    def _leave_out(self, url: str, reason: Exception) -> None:
        # A query is the visitor's own, and may hold their words or their name.
        self.reasons.append(f"{without_query(url)} {reason}")


async def _is_known(*urls: str) -> bool:
    return bool(await sync_to_async(articles_at)(urls))


def _check_public_article(page: Page, zone: str) -> None:
    if reason := refusals.no_article(page) or refusals.unlisted(page):
        raise RefusedError(reason)
    if (dates.published_at(page, zone) or 0) > clock.now() + DAY:
        raise RefusedError("isn't published yet")


def _namesake(page: Page, zone: str) -> Document | None:
    """Returns an article of the page's site with its headline and time, or with no time its path.

    Many sites serve one article under any query or any slug, and name no canonical page.
    """
    time = dates.published_at(page, zone)
    is_stored = time is not None and time <= clock.now()
    start = f"{site_of(page.url)}/" if is_stored else canonical(without_query(page.url))
    wanted: Document = {
        "title": headline(page),
        "canonical_url": {"$regex": f"^{re.escape(start)}"},
    }
    return articles.collection().find_one(wanted | ({"published_at": time} if is_stored else {}))
