"""Reads Google News sitemaps and sitemap indexes, ignoring namespaces, which sites misspell."""

from xml.etree.ElementTree import Element

from newsrec.fetcher.errors import NotNewsError
from newsrec.sources.feeds.entry import Entry, Feed
from newsrec.sources.feeds.formats.markup import tree
from newsrec.text import plain_text


def read(xml: str) -> Feed:
    pages = tree(xml).findall("{*}url")
    news = [page for page in pages if page.find("{*}news") is not None]
    if pages and not news:
        raise NotNewsError("is a sitemap without <news:news>, so it gives no titles")
    return Feed(tuple(map(_entry, news)))


def read_index(xml: str) -> Feed:
    listed = tree(xml).findall("{*}sitemap")
    listed.sort(key=_priority, reverse=True)
    return Feed(sitemaps=tuple(dict.fromkeys(_text(sitemap, "loc") for sitemap in listed)))


def _priority(sitemap: Element) -> tuple[bool, str]:
    return "news" in _text(sitemap, "loc").rpartition("/")[2].lower(), _text(sitemap, "lastmod")


def _entry(page: Element) -> Entry:
    keywords = plain_text.from_either(_text(page, "news", "keywords"))
    return Entry(
        link=_text(page, "loc"),
        title=plain_text.from_either(_text(page, "news", "title")),
        image=_text(page, "image", "loc"),
        publisher=plain_text.from_either(_text(page, "news", "publication", "name")),
        language=_text(page, "news", "publication", "language"),
        keywords=tuple(keywords.split(",")),
        published=(_text(page, "news", "publication_date"),),
        updated=(_text(page, "lastmod"),),
    )


def _text(element: Element, *path: str) -> str:
    return element.findtext("/".join(f"{{*}}{name}" for name in path), "").strip()
