"""The types that every format of feed is read into. Text is plain; links and times are as given."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    guid: str = ""
    link: str = ""
    title: str = ""
    summary: str = ""
    body: str = ""
    # The HTML of the body, or of the summary if there is no body. It isn't sanitised yet.
    body_html: str = ""
    image: str = ""
    author: str = ""
    publisher: str = ""
    language: str = ""
    categories: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    # Spellings of one time, the most exact first.
    published: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    # What it is, such as `draft` or `attachment`, if it is no published article.
    unpublished: str = ""


@dataclass(frozen=True)
class Feed:
    entries: tuple[Entry, ...] = ()
    title: str = ""
    home: str = ""
    own_url: str = ""
    # Where it was fetched from; for a file, the URL that the feed gives for itself.
    served_from: str = ""
    language: str = ""
    # Of a sitemap index: what it lists, the likeliest to hold news first.
    sitemaps: tuple[str, ...] = ()
    # Of an ordinary sitemap: each page's URL, and its `lastmod` as written.
    pages: tuple[tuple[str, str], ...] = ()
