"""Opens the archive at an address, and brings it up to date."""

import asyncio
from dataclasses import asdict
from datetime import timedelta

import httpx
from asgiref.sync import sync_to_async
from django.db import transaction
from django.utils import timezone

from newsrec.articles.links import site_of
from newsrec.fetcher.backoff import retry_time
from newsrec.fetcher.errors import FeedError, StatusError, asks_to_wait
from newsrec.models import SiteArchive
from newsrec.sources.feeds.crawler import OutOfTimeError
from newsrec.sources.feeds.download import Download, Downloader
from newsrec.sources.feeds.identity import digest
from newsrec.sources.sites.discovery import APIS, Finding, discover
from newsrec.sources.sites.post_changes import PostChanges
from newsrec.sources.sites.reading import Reading
from newsrec.sources.sites.sitemaps import Sitemaps

CLOSED_API_TRIED_AFTER = timedelta(hours=1)
# A user who waits for the whole archive also waits out a Retry-After of up to this.
LONGEST_PAUSE = timedelta(minutes=2)


async def opened(address: str, reading: Reading, look_again: bool) -> SiteArchive | Download:
    """Returns the archive at an address, or the download if the address is a feed's."""
    known = await SiteArchive.objects.filter(address=address).afirst()
    if known and not (look_again or _may_have_reopened(known)):
        return known
    try:
        found = await discover(address, Downloader(reading.crawler, {}, reading.encoding), known)
    except FeedError as error:
        if known is None or asks_to_wait(error):
            raise
        return known
    return found if isinstance(found, Download) else await sync_to_async(_keep)(address, found)


async def follow(archive: SiteArchive, reading: Reading) -> None:
    """Reads an API or sitemaps until they are done or the time is up, and saves the progress."""
    await sync_to_async(_apply_options)(archive, reading)
    paused_at = None
    while True:
        try:
            return await _follow(archive, reading)
        except StatusError as error:
            now, progress = timezone.now(), (archive.unswept, reading.intake)
            until = retry_time(error.retry_after, now)
            is_short = until and until - now <= LONGEST_PAUSE
            if not (until and is_short and reading.is_whole and progress != paused_at):
                raise
            paused_at = progress
            await asyncio.sleep((until - now).total_seconds())


async def _follow(archive: SiteArchive, reading: Reading) -> None:
    is_behind = True
    try:
        if api := APIS.get(archive.kind):
            await PostChanges(archive, api(archive.urls[0], reading.crawler), reading).follow()
            is_behind = False
        else:
            is_behind = await Sitemaps(archive, reading).follow()
    except OutOfTimeError:
        if not reading.has_answered:
            raise
        if reading.is_whole:  # which has no deadline
            reading.problems.append("asks in robots.txt for too long a Crawl-delay")
    finally:
        archive.is_behind = is_behind
        await archive.asave()


def _may_have_reopened(archive: SiteArchive) -> bool:
    return bool(archive.api_error) and archive.found_at < timezone.now() - CLOSED_API_TRIED_AFTER


@transaction.atomic
def _keep(address: str, found: Finding) -> SiteArchive:
    fields = asdict(found) | {"found_at": timezone.now()}
    known = SiteArchive.objects.filter(address=address).first()
    # A headless CMS's home is where its posts are, which looking at the address doesn't show.
    if known and known.api and site_of(found.home) == site_of(address):
        fields["home"] = known.home
    archive, _ = SiteArchive.objects.update_or_create(fields, address=address)
    if found.kind in APIS:
        # To another API, the ids that we know would all seem to be of posts that have gone.
        if _without_key(archive.api) != _without_key(found.urls[0]):
            archive.posts.all().delete()
            archive.was_swept, archive.is_sweep_urgent, archive.is_walked = False, True, False
            archive.unswept = archive.unlisted = 0
        archive.api = found.urls[0]
    archive.is_behind = archive.is_behind and found.kind != SiteArchive.Kind.FEED
    archive.save()
    return archive


def _without_key(url: str) -> httpx.URL:
    return httpx.URL(url).copy_remove_param("key")


@transaction.atomic
def _apply_options(archive: SiteArchive, reading: Reading) -> None:
    """Has everything read again if the options, such as a section for all, have changed."""
    options = digest(dict(reading.options.labels), reading.options.shift is None)
    if archive.options != options:
        archive.posts.update(is_waiting=True)
        archive.pages.filter(is_article=True).update(is_waiting=True, is_article=None)
        archive.sitemaps.update(is_waiting=True, conditions={})
        archive.options = options
        archive.save()
