"""Reads a feed's bytes. Nothing here opens a file or a connection."""

from dataclasses import replace

from newsrec.articles.links import absolute
from newsrec.fetcher.errors import FeedError
from newsrec.sources.feeds.entry import Feed
from newsrec.sources.feeds.formats import json_feed, sitemap, syndication
from newsrec.sources.feeds.formats.decoding import decode
from newsrec.sources.feeds.formats.markup import root_element
from newsrec.text.html_links import with_absolute_links


def parse(data: bytes, *, url: str = "", encoding: str | None = None) -> Feed:
    """Parses a feed, making its links absolute. `url` is where it came from, unless from a file."""
    try:
        return _with_absolute_links(_read(decode(data, encoding)), url)
    except RecursionError:
        raise FeedError("has elements nested too deeply") from None


def _read(text: str) -> Feed:
    if not text.strip():
        raise FeedError("is empty")
    if text.lstrip().startswith("{"):
        return json_feed.read(text)
    match root_element(text):
        case ("rss" | "rdf" | "feed", xml):
            return syndication.read(xml)
        case ("urlset", xml):
            return sitemap.read(xml)
        case ("sitemapindex", xml):
            return sitemap.read_index(xml)
        case ("opml", _):
            raise FeedError("is a list of feeds; give it to `newsrec feed add` as a file")
    raise FeedError("is not RSS, Atom, JSON Feed or a news sitemap")


def _with_absolute_links(feed: Feed, url: str) -> Feed:
    own_url = absolute(feed.own_url, url)
    home = absolute(feed.home, url or own_url)
    base = url or own_url or home
    entries = []
    for entry in feed.entries:
        link = absolute(entry.link, base)
        image = absolute(entry.image, link or base)
        markup = with_absolute_links(entry.body_html, link or base)
        entries.append(replace(entry, link=link, image=image, body_html=markup))
    sitemaps = tuple(filter(None, (absolute(each, base) for each in feed.sitemaps)))
    pages = tuple((link, time) for each, time in feed.pages if (link := absolute(each, base)))
    feed = replace(feed, home=home, own_url=own_url, served_from=url or own_url)
    return replace(feed, entries=tuple(entries), sitemaps=sitemaps, pages=pages)
