"""Finds the best way to the articles at an address: an API, else a feed, else sitemaps."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import httpx
from asgiref.sync import sync_to_async

from newsrec.articles.links import absolute
from newsrec.fetcher.errors import FeedError, OverLimitError, asks_to_wait, may_pass
from newsrec.fetcher.fetch import FetchResponse, Request
from newsrec.models import SiteArchive
from newsrec.sources.feeds.download import Download, Downloader, conditions_from
from newsrec.sources.feeds.entry import Feed
from newsrec.sources.sites import home_page
from newsrec.sources.sites.apis.api import Api, Order
from newsrec.sources.sites.apis.ghost import Ghost
from newsrec.sources.sites.apis.wordpress import WordPress

Kind = SiteArchive.Kind

APIS: dict[str, type[Api]] = {api.kind: api for api in (WordPress, Ghost)}
LINKS_TRIED = 3  # of each kind that a page names

_NOTHING = "is not RSS, Atom, JSON Feed or a sitemap, and its site has no open API, feed or sitemap"


@dataclass(frozen=True)
class Finding:
    """A way to a site's articles. Its fields are those of `SiteArchive`."""

    kind: Kind
    urls: list[str]
    home: str
    title: str = ""
    api_error: str = ""


async def discover(
    address: str, downloader: Downloader, known: SiteArchive | None = None
) -> Finding | Download:
    """Returns what leads to an address's articles, or its download if it is itself a feed.

    A feed costs one request. An outage raises FeedError, rather than settle for a lesser way.
    """
    for kind in APIS.values():
        if url := kind.at(address):
            return await _tried(kind(url, downloader.crawler), address)
    answer = await downloader.crawler.get(Request(address))
    try:
        answer.check_status()
        feed = await sync_to_async(_feed_in)(answer, downloader)
    except FeedError as error:
        # A headless CMS may have no front page.
        if httpx.URL(address).raw_path == b"/" and not (may_pass(error) or asks_to_wait(error)):
            search = _Search(address, home_page.Pointers(), downloader, known)
            if found := await search.api():
                return found
        raise
    if feed is None:
        pointers = await sync_to_async(home_page.pointers_in)(answer)
        return await _Search(answer.url, pointers, downloader, known).best()
    # A sitemap that lists nothing yet has nothing else to tell it by.
    if feed.pages or not (feed.entries or b"<urlset" not in answer.body):
        return Finding(Kind.SITEMAP, [address], answer.url)
    return Download([feed], {address: conditions_from(answer)})


def _feed_in(answer: FetchResponse, downloader: Downloader) -> Feed | None:
    """Returns an answer's feed or sitemap, or None if it is a web page."""
    try:
        feed = downloader.parse(answer)
    except FeedError:
        if home_page.is_web_page(answer):
            return None
        raise
    return feed if feed.entries or feed.pages or not home_page.is_web_page(answer) else None


async def _tried(api: Api, home: str) -> Finding:
    """Returns the finding for an API that lists posts, or raises FeedError."""
    await api.listing(Order.PUBLISHED, 1, 1)
    title = ""
    try:
        title = await api.title()
    except FeedError as error:
        # Some sites close all but the posts, and an old WordPress's index is very large.
        if may_pass(error) and not isinstance(error, OverLimitError):
            raise
    return Finding(api.kind, [api.url], home, title)


@dataclass
class _Search:
    home: str
    pointers: home_page.Pointers
    downloader: Downloader
    known: SiteArchive | None
    api_error: str = field(default="", init=False)

    async def best(self) -> Finding:
        if found := await self.api() or await self._feed() or await self._sitemaps():
            return found
        raise FeedError("; ".join(filter(None, (_NOTHING, self.api_error))))

    async def api(self) -> Finding | None:
        named = list(self._named_apis())
        folder = self._folder()
        guessed: list[tuple[type[Api], str]] = [
            (WordPress, WordPress.under(folder + root)) for root in ("wp-json/", "?rest_route=/")
        ]
        for kind, url in dict.fromkeys(named + guessed):
            is_named = (kind, url) in named
            try:
                return await _tried(kind(url, self.downloader.crawler), self.home)
            except FeedError as error:
                if asks_to_wait(error):
                    raise
                if is_named and may_pass(error):
                    raise FeedError(f"names the API {url}, which {error}") from error
                if is_named and not self.api_error:
                    self.api_error = f"{kind.kind.label} {error}"
        return None

    def _named_apis(self) -> Iterator[tuple[type[Api], str]]:
        with suppress(httpx.InvalidURL):
            for root in self.pointers.wordpress[:LINKS_TRIED]:
                yield WordPress, WordPress.under(root)
            for url in filter(None, map(Ghost.at, self.pointers.ghost[:LINKS_TRIED])):
                yield Ghost, url
        # A page that stands in for the site during maintenance names nothing.
        if self.known and self.known.api:
            for kind in APIS.values():
                if kind.at(self.known.api):
                    yield kind, self.known.api

    async def _feed(self) -> Finding | None:
        for url in self.pointers.feeds[:LINKS_TRIED]:
            if (feed := await self._read(url)) and feed.entries:
                return Finding(Kind.FEED, [url], self.home, feed.title, self.api_error)
        return None

    async def _sitemaps(self) -> Finding | None:
        if urls := await self._named_sitemaps():
            return Finding(Kind.SITEMAP, urls, self.home, "", self.api_error)
        for url in dict.fromkeys(
            [f"{self._folder()}sitemap.xml", absolute("/sitemap.xml", self.home)]
        ):
            if await self._read(url):
                return Finding(Kind.SITEMAP, [url], self.home, "", self.api_error)
        return None

    async def _named_sitemaps(self) -> list[str]:
        from protego import Protego

        answer = await self.downloader.crawler.get(Request(absolute("/robots.txt", self.home)))
        answer.raise_if_transient()
        rules = Protego.parse(answer.body.decode("utf-8-sig", "replace"))
        urls = (absolute(url, answer.url) for url in rules.sitemaps)
        return list(dict.fromkeys(filter(None, urls)))

    async def _read(self, url: str) -> Feed | None:
        try:
            feed, _ = await self.downloader.get(url)
        except FeedError as error:
            if asks_to_wait(error):
                raise
            if may_pass(error):
                raise FeedError(f"leads to {url}, which {error}") from error
            return None
        return feed

    def _folder(self) -> str:
        """Returns the page's URL as that of a folder, which a site may be installed in."""
        folder, _, name = self.home.partition("?")[0].partition("#")[0].rstrip("/").rpartition("/")
        is_file = "." in name and not folder.endswith("/")
        return f"{folder}/" if is_file else f"{folder}/{name}/"
