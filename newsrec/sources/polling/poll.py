"""Polls one source."""

import logging
from contextlib import suppress
from itertools import islice

from asgiref.sync import sync_to_async

from newsrec.base.outcome import Outcome
from newsrec.fetcher.errors import FeedError, StatusError
from newsrec.models import FeedSource, SiteArchive
from newsrec.sources.feeds.crawler import OutOfTimeError
from newsrec.sources.feeds.download import Download, Downloader
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.polling import health
from newsrec.sources.polling.sources import short_title
from newsrec.sources.sites import archives
from newsrec.sources.sites.reading import Reading
from newsrec.sources.web_pages import full_text

PAGES_A_POLL = 30
PAGES_AWAITED = 500
PAGE_FAILURES_A_POLL = 3

logger = logging.getLogger(__name__)


async def poll(source: FeedSource, reading: Reading) -> Outcome:
    """Polls a source and returns the counts. If it failed, the source then says why."""
    was_read = False
    try:
        await _read(source, reading)
        was_read = True
        health.record_success(source, reading.all_problems)
    except OutOfTimeError:  # the poll never began
        raise
    except Exception as error:  # whatever one source sets off, the others must go on
        health.record_failure(source, _explained(source, error), reading.has_answered)
    source.articles_added += reading.intake.outcome.added
    if source.full_text:
        await _follow_links(source, reading, was_read)
    await sync_to_async(health.save)(source)
    return reading.intake.outcome


async def _read(source: FeedSource, reading: Reading) -> None:
    downloader = Downloader(reading.crawler, source.conditions)
    if source.is_feed:
        return await _take_in(source, await downloader.download(source.url), reading)
    # After a failure, the site may have closed its API, changed its key or moved its feed.
    found = await archives.opened(source.url, reading, look_again=source.failures > 0)
    if isinstance(found, Download):
        source.archive = None
        return await _take_in(source, found, reading)
    source.archive, source.title = found, source.title or short_title(found.title)
    await sync_to_async(health.save)(source)  # so that the desk shows the progress
    if found.kind == SiteArchive.Kind.FEED:
        return await _take_in(source, await downloader.download(found.urls[0]), reading)
    return await archives.follow(found, reading)


async def _take_in(source: FeedSource, download: Download, reading: Reading) -> None:
    await sync_to_async(reading.take_in)(download, source.url)
    if download.feeds:
        source.title = source.title or short_title(download.feeds[0].title)
    # Only now, or a failure above would be followed by "not modified".
    source.conditions = download.conditions


async def _follow_links(source: FeedSource, reading: Reading, may_fetch: bool) -> None:
    """Queues the pages of the entries that were read, and reads some of the queue."""
    try:
        new = [each for each in reading.intake.article_ids if each not in source.awaiting_text]
        unread = await sync_to_async(full_text.unread_pages)(new)
        source.awaiting_text = [*unread, *source.awaiting_text][:PAGES_AWAITED]
        if may_fetch:
            with suppress(OutOfTimeError):
                await _read_pages(source, reading.robots)
    except Exception as error:
        health.record_error(source, _explained(source, error))


async def _read_pages(source: FeedSource, robots: Robots) -> None:
    full_text.check_installed()
    pages = await sync_to_async(full_text.unread_pages)(source.awaiting_text)
    source.awaiting_text, failures = list(pages), 0
    for article_id, url in islice(pages.items(), PAGES_A_POLL):
        try:
            await full_text.read_page(article_id, url, robots)
            source.awaiting_text.remove(article_id)
        except FeedError as error:
            # To the back, so that pages which always fail can't block the rest.
            source.awaiting_text.remove(article_id)
            source.awaiting_text.append(article_id)
            health.record_error(source, error, about=f"links to {url}, which")
            failures += 1
            asked_to_wait = isinstance(error, StatusError) and error.retry_after
            if asked_to_wait or failures == PAGE_FAILURES_A_POLL:
                return


def _explained(source: FeedSource, error: Exception) -> FeedError:
    if isinstance(error, FeedError):
        return error
    logger.error("Polling source %s failed", source.pk, exc_info=error)
    return FeedError(f"set off {type(error).__name__}: {error}")
