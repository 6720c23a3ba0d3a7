"""Reads what a web page says of its site's API and feeds."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

import httpx

from newsrec.articles.links import absolute
from newsrec.fetcher.fetch import FetchResponse
from newsrec.sources.feeds.formats.decoding import decode

_WORDPRESS = "https://api.w.org/"
_WORDPRESS_HEADER = re.compile(rf"""<([^>]+)>\s*;\s*rel=["']?{re.escape(_WORDPRESS)}""")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_HTML = re.compile(rb"<(!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)


@dataclass
class Pointers:
    """The URLs that a page names, in its own order."""

    wordpress: list[str] = field(default_factory=list)  # the REST API's root
    ghost: list[str] = field(default_factory=list)  # the Content API's, with its key
    feeds: list[str] = field(default_factory=list)


def is_web_page(answer: FetchResponse) -> bool:
    is_said = answer.headers.get("content-type", "").lower().startswith("text/html")
    return is_said or bool(_HTML.search(answer.body[:4096]))


def pointers_in(answer: FetchResponse) -> Pointers:
    parser = _Parser(answer.url)
    for root in _WORDPRESS_HEADER.findall(answer.headers.get("link", "")):
        parser.add(parser.found.wordpress, root)
    # Python's parser raises on a marked section that it doesn't know.
    parser.feed(decode(answer.body, answer.charset).replace("<![", "<!"))
    return parser.found


class _Parser(HTMLParser):
    def __init__(self, url: str) -> None:
        super().__init__()
        self._url, self.found = url, Pointers()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        said = {name: (value or "").strip() for name, value in attrs}
        relations = said.get("rel", "").lower().split()
        if tag == "link" and _WORDPRESS in relations:
            self.add(self.found.wordpress, said.get("href", ""))
        elif tag == "link" and "alternate" in relations:
            is_feed = said.get("type", "").lower().startswith(_FEED_TYPES)
            if is_feed and "/comments/" not in said.get("href", ""):
                self.add(self.found.feeds, said.get("href", ""))
        elif tag == "script" and (key := said.get("data-key")):
            # Ghost's scripts for members name the API, and that for search the site that has it.
            query = httpx.QueryParams(key=key)
            if api := said.get("data-api"):
                self.add(self.found.ghost, f"{api}?{query}")
            elif site := said.get("data-sodo-search"):
                self.add(self.found.ghost, f"{site.rstrip('/')}/ghost/api/content/?{query}")

    def add(self, urls: list[str], link: str) -> None:
        if (url := absolute(link, self._url)) and url not in urls:
            urls.append(url)
