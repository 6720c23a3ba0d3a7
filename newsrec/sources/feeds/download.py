"""Downloads a feed, or the news sitemaps that an index lists."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus

from asgiref.sync import sync_to_async

from newsrec.fetcher.compression import unpacked
from newsrec.fetcher.errors import FeedError, StatusError
from newsrec.fetcher.fetch import FetchResponse, Request
from newsrec.sources.feeds.crawler import Crawler, OutOfTimeError
from newsrec.sources.feeds.entry import Feed
from newsrec.sources.feeds.formats import parse

SITEMAPS_READ = 10

# By URL, the headers that ask for a document only if it has changed.
Conditions = dict[str, dict[str, str]]
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class NotNewsError(FeedError):
    """The error for an ordinary sitemap, which an index may list beside its news sitemaps."""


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
        if index := await self._add(url, download):
            likeliest = sorted(index.pages, key=_chance_of_news, reverse=True)
            await self._add_sitemaps([url for url, _ in likeliest[:SITEMAPS_READ]], download)
        return download

    async def get(self, url: str) -> tuple[Feed | None, dict[str, str]]:
        """Returns the document at a URL, or None if it is unchanged, and the next conditions."""
        conditions = self.conditions.get(url, {})
        answer = await self.crawler.get(Request(url, conditions))
        if answer.status == HTTPStatus.NOT_MODIFIED and conditions:
            return None, conditions
        answer.check_status()
        return await sync_to_async(self.parse)(answer), conditions_from(answer)

    def parse(self, answer: FetchResponse) -> Feed:
        data = unpacked(answer.body, self.crawler.limits.size)
        return parse(data, url=answer.url, encoding=self.encoding or answer.charset)

    async def _add_sitemaps(self, urls: list[str], download: Download) -> None:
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

    async def _add(self, url: str, download: Download) -> Feed | None:
        """Adds one URL's feed to the download, or returns it if it is an index."""
        feed, conditions = await self.get(url)
        # An index is always asked for in full, since its sitemaps change while it doesn't.
        if feed and feed.sitemaps:
            return feed
        if feed and feed.pages and not feed.entries:
            raise NotNewsError("has no <news:news> now; to read its pages, remove and add it again")
        download.feeds += [feed] if feed else []
        download.conditions[url] = conditions
        return None


def conditions_from(answer: FetchResponse) -> dict[str, str]:
    values = {ask: answer.headers.get(said, "") for said, ask in _CONDITIONS.items()}
    return {ask: value for ask, value in values.items() if value and value.isascii()}


def _chance_of_news(sitemap: tuple[str, str]) -> tuple[bool, str]:
    url, lastmod = sitemap
    return "news" in url.rpartition("/")[2].lower(), lastmod
