"""Finds a page's headline, and takes the site's name off it."""

import re

from newsrec.sources.web_pages import site_names
from newsrec.sources.web_pages.page import Page
from newsrec.sources.web_pages.site_names import letters

_SEPARATOR = re.compile(r"\s[-–—·•»/~]\s|\s?(?:[|｜_：]|--|::)\s?")
_CUT_SHORT = re.compile(r"\s?(…|\.\.\.)$")
_ONCE_THE_LIMIT = 110  # characters, which Google allowed a headline, and where plug-ins cut it


def headline(page: Page) -> str:
    names = site_names.to_compare(page)
    titles = [_without_site(title, names) for title in page.titles]
    if stated := next(filter(None, map(page.headline_of, page.articles)), ""):
        return _whole(_without_site(stated, names), [*titles, *page.headings])
    for title in titles:
        if letters(title) not in names:
            return next((each for each in page.headings if _leads(each, title, names)), title)
    return next((each for each in page.headings if letters(each) not in names), "")


def _without_site(title: str, names: set[str]) -> str:
    marks = list(_SEPARATOR.finditer(title))
    for mark in marks:
        if mark.start() and letters(title[mark.end() :]) in names:
            return title[: mark.start()].strip()
    for mark in marks:
        if title[mark.end() :] and letters(title[: mark.start()]) in names:
            return title[mark.end() :].strip()
    # After a bar comes no part of a sentence, so there the name may have a word more or less.
    start, bar, end = title.rpartition(" | ")
    tail = letters(end)
    is_site = bar and len(tail) > 2 and any(name in tail or tail in name for name in names)
    return start if is_site else title


def _leads(heading: str, title: str, names: set[str]) -> bool:
    """Says whether a title is this heading, followed by such things as a section's name."""
    is_start = title.startswith(heading) and _SEPARATOR.match(title, len(heading))
    return bool(is_start) and letters(heading) not in names


def _whole(stated: str, others: list[str]) -> str:
    """Returns the headline in full, if it was cut short and another title has all of it."""
    start = _CUT_SHORT.sub("", stated)
    if start == stated and not _ONCE_THE_LIMIT - 1 <= len(stated) <= _ONCE_THE_LIMIT:
        return stated
    return next((each for each in others if each.startswith(start) and each != start), stated)
