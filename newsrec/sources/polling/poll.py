"""Polls one source."""

import logging
from contextlib import suppress
from itertools import islice

from asgiref.sync import sync_to_async

from newsrec.base.config import config
from newsrec.base.outcome import Outcome
from newsrec.fetcher.errors import FeedError, StatusError
from newsrec.models import FeedSource
from newsrec.sources.feeds import full_text
from newsrec.sources.feeds.crawler import Crawler, OutOfTimeError
from newsrec.sources.feeds.download import Download, Downloader
from newsrec.sources.feeds.intake import Intake, ReadOptions, take_in
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.polling import health
from newsrec.sources.polling.sources import short_title

PAGES_A_POLL = 30
PAGES_AWAITED = 500
PAGE_FAILURES_A_POLL = 3

logger = logging.getLogger(__name__)


async def poll(source: FeedSource, crawler: Crawler, robots: Robots) -> Outcome | None:
    """Polls a source and returns the counts, or None if it failed; the source then says why."""
    outcome = None
    try:
        download = await Downloader(crawler, source.conditions).download(source.url)
        outcome = await sync_to_async(_take_in)(source, download)
        if source.full_text:
            with suppress(OutOfTimeError):
                await _read_pages(source, robots)
    except OutOfTimeError:  # the poll never began
        raise
    except Exception as error:  # whatever one source sets off, the others must go on
        record = health.record_failure if outcome is None else health.record_error
        record(source, _explained(source, error))
    await sync_to_async(health.save)(source)
    return outcome


def _take_in(source: FeedSource, download: Download) -> Outcome:
    options = ReadOptions(config().time_zone, labels=source.labels)
    intake = sum((take_in(feed, source.url, options) for feed in download.feeds), Intake())
    if source.full_text:
        new = [each for each in intake.article_ids if each not in source.awaiting_text]
        source.awaiting_text = [*full_text.unread_pages(new), *source.awaiting_text][:PAGES_AWAITED]
    if download.feeds:
        source.title = source.title or short_title(download.feeds[0].title)
    # Only now, or a failure above would be followed by "not modified".
    source.conditions = download.conditions
    health.record_success(source, intake.outcome.added)
    if problems := (*download.failures, *intake.rejections):
        health.record_error(source, FeedError("; ".join(problems)))
    return intake.outcome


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
