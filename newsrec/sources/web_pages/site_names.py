"""Finds what a page calls its site, which is neither a part of a headline nor a person."""

from urllib.parse import urlsplit

from newsrec.sources.web_pages.page import Page, plain
from newsrec.sources.web_pages.structured_data import types_of


def stated(page: Page) -> list[str]:
    """Returns what the page calls its publisher or site, the likeliest name first."""
    sites = (item for item in page.items.about_page if "website" in types_of(item))
    names = [
        *page.stated("publisher", "name"),
        *page.meta.all("og:site_name"),
        *(name for item in sites for name in page.items.texts(item, "name")),
        *page.meta.all("application-name", "dc.publisher"),
    ]
    return [plain(name) for name in names if "://" not in name]


def to_compare(page: Page) -> set[str]:
    """Returns the `letters` of the site's names and of its host."""
    host = (urlsplit(page.url).hostname or "").removeprefix("www.")
    return set(map(letters, (*stated(page), host, host.partition(".")[0]))) - {""}


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold().removeprefix("the ")))
