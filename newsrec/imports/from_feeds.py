"""Imports a feed once, from a file or a URL."""

import codecs
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from asgiref.sync import async_to_sync

from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
from newsrec.fetcher.compression import unpacked
from newsrec.fetcher.errors import FeedError
from newsrec.fetcher.fetch import Limits
from newsrec.files.times import zone_option
from newsrec.sources.feeds.crawler import Crawler
from newsrec.sources.feeds.download import Download, Downloader
from newsrec.sources.feeds.formats import parse
from newsrec.sources.feeds.intake import Intake, ReadOptions, take_in
from newsrec.sources.feeds.locations import is_url, read_file, web_address


def load_feed(
    place: str,
    timezone: str,
    encoding: str,
    shift: int | None,
    remark: Callable[[str], None],
    values: Mapping[str, Any] | None = None,
) -> Outcome:
    """Imports a feed's articles, each with the columns in `values`.

    An index's unreadable sitemap counts as one rejected row.
    """
    options = ReadOptions(zone_option(timezone), shift, values or {})
    said = _unless_default(encoding)
    try:
        origin, download = _from_url(place, said) if is_url(place) else _from_file(place, said)
    except FeedError as error:
        raise UserError(f"{place} {error}.") from error
    intake = sum((take_in(feed, origin, options) for feed in download.feeds), Intake())
    for problem in (*download.failures, *intake.rejections):
        remark(f"{place}: {problem}")
    if intake.unpublished:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in intake.unpublished.most_common())
        remark(f"{place}: left out, being no published articles: {kinds}")
    return intake.outcome + Outcome(rejected=len(download.failures))


def _from_url(place: str, encoding: str | None) -> tuple[str, Download]:
    url = web_address(place)
    downloader = Downloader(Crawler(Limits.configured()), encoding=encoding)
    return url, async_to_sync(downloader.download)(url)


def _from_file(place: str, encoding: str | None) -> tuple[str, Download]:
    feed = parse(unpacked(read_file(place), Limits.configured().size), encoding=encoding)
    if feed.sitemaps:
        raise FeedError("is a sitemap index, and a file never causes a fetch; give its URL")
    # Tomorrow's copy of the feed may have another file name.
    origin = feed.own_url or f"{feed.home} {feed.title}".strip() or str(Path(place).resolve())
    return origin, Download([feed])


def _unless_default(encoding: str) -> str | None:
    try:
        return None if codecs.lookup(encoding).name == "utf-8" else encoding
    except LookupError:
        raise UserError(f"--encoding {encoding} is not an encoding such as cp1252.") from None
