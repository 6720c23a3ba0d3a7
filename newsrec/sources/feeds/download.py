"""Downloads a source: one feed, or the news sitemaps that an index lists."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus

from asgiref.sync import sync_to_async

from newsrec.fetcher.compression import unpacked
from newsrec.fetcher.errors import FeedError, NotNewsError, StatusError
from newsrec.fetcher.fetch import FetchResponse, Request
from newsrec.sources.feeds.crawler import Crawler, OutOfTimeError
from newsrec.sources.feeds.entry import Feed
from newsrec.sources.feeds.formats import parse

SITEMAPS_READ = 10

# By URL, the headers that ask for a document only if it has changed.
Conditions = dict[str, dict[str, str]]
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass
class Download:
    """The feeds of a source that have changed, and the failures of an index's sitemaps."""

    feeds: list[Feed] = field(default_factory=list)
    conditions: Conditions = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Downloader:
    crawler: Crawler
    conditions: Mapping[str, dict[str, str]] = field(default_factory=dict)
    encoding: str | None = None

    async def download(self, url: str) -> Download:
        download = Download()
        if sitemaps := await self._add(url, download):
            await self._add_sitemaps(sitemaps[:SITEMAPS_READ], download)
        return download

    async def _add_sitemaps(self, urls: tuple[str, ...], download: Download) -> None:
        for url in urls:
            try:
                await self._add(url, download)
            except NotNewsError:
                continue
            except OutOfTimeError:
                if not download.conditions:
                    raise
                return
            except FeedError as error:
                if isinstance(error, StatusError) and error.retry_after:
                    raise
                download.failures.append(f"lists {url}, which {error}")
        if not download.conditions:
            raise FeedError("; ".join(download.failures) or "lists no news sitemap")

    async def _add(self, url: str, download: Download) -> tuple[str, ...]:
        """Adds one URL's feed to the download, or returns its sitemaps if it is an index."""
        conditions = self.conditions.get(url, {})
        answer = await self.crawler.get(Request(url, conditions))
        if answer.status == HTTPStatus.NOT_MODIFIED and conditions:
            download.conditions[url] = conditions
            return ()
        answer.check_status()
        feed = await sync_to_async(self._parse)(answer)
        # An index is always asked for in full, since its sitemaps change while it doesn't.
        if not feed.sitemaps:
            download.feeds.append(feed)
            download.conditions[url] = _conditions_from(answer)
        return feed.sitemaps

    def _parse(self, answer: FetchResponse) -> Feed:
        data = unpacked(answer.body, self.crawler.limits.size)
        return parse(data, url=answer.url, encoding=self.encoding or answer.charset)


def _conditions_from(answer: FetchResponse) -> dict[str, str]:
    values = {ask: answer.headers.get(said, "") for said, ask in _CONDITIONS.items()}
    return {ask: value for ask, value in values.items() if value and value.isascii()}
