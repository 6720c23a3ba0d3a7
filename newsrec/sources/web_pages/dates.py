"""Finds when a page's article was published, and when it last changed."""

import re
from collections.abc import Iterable

from newsrec.sources.feeds.rows import time_of
from newsrec.sources.web_pages.markup import after_headline, select, text_of
from newsrec.sources.web_pages.page import Page
from newsrec_core.time import DAY

_PUBLISHED = (
    *("article:published_time", "og:article:published_time", "og:published_time", "datepublished"),
    *("parsely-pub-date", "sailthru.date", "citation_publication_date"),
    *("pubdate", "publishdate", "publish-date", "publish_date"),
)
# Sites put these on pages of every kind.
_DATED = ("dcterms.issued", "dc.date.issued", "dcterms.created", "date", "dc.date", "dcterms.date")
_OTHER_DATES = re.compile(
    r".*(pub(lish(ed)?|lication)?.?(date|time)|published(.?at)?|date.available)"
)
_MODIFIED = (
    *("article:modified_time", "og:article:modified_time", "og:updated_time", "datemodified"),
    "dcterms.modified",
)
_SHOWN = (
    "//*[@itemprop='datePublished' or @property='datePublished']",
    "//time[@pubdate or contains(@class, 'publish')]",
    "//article[.//h1]//time",
    "//time[not(ancestor::aside or ancestor::nav or ancestor::a)]",
)
_DATE_CLASS = "contains(@class, 'date') or contains(@class, 'publish')"
_LABEL = re.compile(r"^(\D*:|(published|posted)( on)?)\s*", re.IGNORECASE)
_CLOCK = re.compile(r"\d:\d\d")
_ZONE = re.compile(r"\d:\d\d.*(Z|[+-]\d\d:?(\d\d)?|GMT|UTC)$")
_DAY_IN_PATH = re.compile(r"/(20\d\d)[/-]([01]\d)[/-]?([0-3]\d)/")


def stated_publication(page: Page) -> list[str]:
    """Returns the spellings of the time of publication in the metadata that only articles have."""
    items = [text for item in page.articles for text in page.items.texts(item, "datePublished")]
    return [*items, *page.meta.all(*_PUBLISHED)]


def published_at(page: Page, zone: str) -> int | None:
    stated = [
        *stated_publication(page),
        *page.stated("datePublished"),
        *page.meta.all(*_DATED),
        *page.meta.like(_OTHER_DATES),
        *page.stated("dateCreated"),
    ]
    if time := _most_exact(stated, zone, page.language):
        return time
    elements = [found for path in _SHOWN for found in select(page.root, path)[:1]]
    elements += after_headline(page.root, _DATE_CLASS)
    shown = (e.get("datetime") or e.get("content") or _LABEL.sub("", text_of(e)) for e in elements)
    in_path = map("-".join, _DAY_IN_PATH.findall(page.url))
    return _most_exact([*shown, *in_path], zone, page.language) or updated_at(page, zone)


def updated_at(page: Page, zone: str) -> int | None:
    return _most_exact(
        [*page.stated("dateModified"), *page.meta.all(*_MODIFIED)], zone, page.language
    )


def _most_exact(spellings: Iterable[str], zone: str, language: str) -> int | None:
    """Returns the first time, as told by a later spelling if that adds a clock or a zone."""
    times = [(text, time) for text in spellings if (time := time_of([text], zone, language))]
    same_day = [(text, time) for text, time in times if abs(time - times[0][1]) <= DAY]
    same_day.sort(key=lambda each: (not _ZONE.search(each[0]), not _CLOCK.search(each[0])))
    return same_day[0][1] if same_day else None
