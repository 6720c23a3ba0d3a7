"""Reads sitemaps, news sitemaps and their indexes, ignoring namespaces, which sites misspell."""

from xml.etree.ElementTree import Element

from newsrec.sources.feeds.entry import Entry, Feed
from newsrec.sources.feeds.formats.markup import tree
from newsrec.text import plain_text


def read(xml: str) -> Feed:
    """Returns a sitemap's news as entries, and whatever else it lists as pages."""
    entries, pages = [], []
    for page in tree(xml).findall("{*}url"):
        if page.find("{*}news") is None:
            pages.append(_listed(page))
        else:
            entries.append(_entry(page))
    return Feed(tuple(entries), pages=tuple(pages))


def read_index(xml: str) -> Feed:
    """Returns the URLs of an index's sitemaps, and as its `pages`, each with its lastmod."""
    listed = dict(map(_listed, tree(xml).findall("{*}sitemap")))
    return Feed(sitemaps=tuple(listed), pages=tuple(listed.items()))


def _listed(element: Element) -> tuple[str, str]:
    return _text(element, "loc"), _text(element, "lastmod")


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
