"""Imports a feed from a file or a URL, or a sitemap's or a whole site's articles, once."""

import codecs
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async

from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
from newsrec.fetcher.compression import unpacked
from newsrec.fetcher.errors import FeedError
from newsrec.fetcher.fetch import Limits
from newsrec.files.times import zone_option
from newsrec.models import SiteArchive
from newsrec.sources.feeds.crawler import Crawler
from newsrec.sources.feeds.download import Download, Downloader
from newsrec.sources.feeds.entry import Feed
from newsrec.sources.feeds.formats import parse
from newsrec.sources.feeds.intake import ReadOptions
from newsrec.sources.feeds.locations import is_url, read_file, web_address
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.sites import archives
from newsrec.sources.sites.reading import Reading


def load_feed(
    place: str,
    timezone: str,
    encoding: str,
    shift: int | None,
    remark: Callable[[str], None],
    values: Mapping[str, Any] | None = None,
    report: Callable[[float], None] = lambda share: None,
) -> Outcome:
    """Imports a feed's or a site's articles, each with the columns in `values`.

    A sitemap, a page or a post that can't be read counts as one rejected row.
    """
    options = ReadOptions.for_import(place, zone_option(timezone), shift, values or {})
    crawler = Crawler(Limits.configured())
    reading = Reading(crawler, Robots(crawler), options, report, unless_default(encoding))
    try:
        if is_url(place):
            async_to_sync(_read_url)(web_address(place), reading)
        else:
            _read_file(place, reading)
    except FeedError as error:
        if not reading.has_answered:
            raise UserError(f"{place} {error}.") from error
        reading.problems.append(f"{error}. Import it again to go on from there.")
    for problem in reading.all_problems:
        remark(f"{place}: {problem}")
    if left_out := reading.intake.unpublished:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in left_out.most_common())
        remark(f"{place}: left out, being no published articles: {kinds}")
    return reading.intake.outcome + Outcome(rejected=len(reading.problems))


async def _read_url(url: str, reading: Reading) -> None:
    found = await archives.opened(url, reading, look_again=True)
    if isinstance(found, SiteArchive):
        if found.kind != SiteArchive.Kind.FEED:
            return await archives.follow(found, reading)
        found = await Downloader(reading.crawler, {}, reading.encoding).download(found.urls[0])
    return await sync_to_async(reading.take_in)(found, url)


def feed_in(place: str, encoding: str | None = None) -> Feed:
    return parse(unpacked(read_file(place), Limits.configured().size), encoding=encoding)


def _read_file(place: str, reading: Reading) -> None:
    feed = feed_in(place, reading.encoding)
    if feed.pages and not feed.entries:
        kind = "a sitemap index" if feed.sitemaps else "a sitemap that gives no titles"
        raise FeedError(f"is {kind}, and a file never causes a fetch; give its URL")
    # Tomorrow's copy of the feed may have another file name.
    origin = feed.own_url or f"{feed.home} {feed.title}".strip() or str(Path(place).resolve())
    reading.take_in(Download([feed]), origin)


def unless_default(encoding: str) -> str | None:
    try:
        return None if codecs.lookup(encoding).name == "utf-8" else encoding
    except LookupError:
        raise UserError(f"--encoding {encoding} is not an encoding such as cp1252.") from None
