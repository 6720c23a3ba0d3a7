"""Finds the names of a page's authors."""

import re
from collections.abc import Iterable, Iterator

from newsrec.sources.web_pages import site_names
from newsrec.sources.web_pages.markup import select, text_of
from newsrec.sources.web_pages.page import Page, plain
from newsrec.sources.web_pages.structured_data import types_of

_META_TAGS = (
    *("author", "article:author", "og:article:author", "og:author", "dc.creator"),
    *("dcterms.creator", "citation_author", "parsely-author", "sailthru.author"),
    *("cxenseparse:author", "byl", "dable:author"),
)
_IN_THE_TEXT = "[not(ancestor::aside or ancestor::nav or ancestor::*[contains(@id, 'comment')])]"
# HTML's own mark, and then the classes of microformats and of most themes.
_SHOWN = (
    "//a[contains(@rel, 'author')]",
    "//*[@itemprop='author' or @property='author']",
    "//*[contains(@class, 'p-author') or contains(@class, 'author') and contains(@class, 'name')]",
    "//*[contains(@class, 'byline') or contains(@class, 'author')]",
)
_WITH_LINKS = "//*[self::p or self::li or self::span or self::div][a or */a]"
_LONGEST_NAME = 60
_BY = re.compile(r"^((written |posted )?by|von|por|par|door|text|autor(in)?)(:\s?|\s)", re.I)
_NOTE = re.compile(r"\s?[(（][^()（）]*[)）]")
_LIST_MARK = re.compile(r"[,;|、，；]")
_AND = re.compile(r" (?:and|&|und|et|y|e|en|og|och|i|ja|ve|и|та) ")
_NO_NAME = re.compile(r"://|^www\.|^/|@|^[\W\d_]*$|\d{4}|^(admin|null|none|undefined)$", re.I)


def authors(page: Page) -> list[str]:
    """Returns the people in the page's byline, or else the organisation that stands for them."""
    own = site_names.to_compare(page)
    organisations: list[str] = []
    for given, are_people in _stated(page):
        names = _names(given)
        # After a person the site's name is their employer; before anything else, its address.
        if are_people and names and site_names.letters(names[0]) not in own:
            return [name for name in names if site_names.letters(name) not in own]
        organisations = organisations or names
    return organisations or _shown(page)


def _stated(page: Page) -> Iterator[tuple[list[str], bool]]:
    """Yields each byline in the page's metadata, and whether it may name people."""
    for item in page.descriptions:
        for role in ("author", "creator"):
            people: list[str] = []
            others: list[str] = []
            for author in page.items.values(item, role):
                if isinstance(author, str):
                    people.append(author)
                elif isinstance(author, dict):
                    parts = (page.items.texts(author, n) for n in ("givenName", "familyName"))
                    names = page.items.texts(author, "name") or [" ".join(map("".join, parts))]
                    is_group = any(kind.endswith("organization") for kind in types_of(author))
                    (others if is_group else people).extend(names)
            yield people, True
            yield others, False
    for name in _META_TAGS:
        yield page.meta.all(name), True


def _shown(page: Page) -> list[str]:
    for path in _SHOWN:
        for element in select(page.root, path + _IN_THE_TEXT)[:5]:
            # Co-authors stand side by side, and any further off wrote other articles.
            beside = (e for e in element.itersiblings(element.tag) if e.keys() == element.keys())
            alike = [element, *(e for e in beside if e.get("class") == element.get("class"))]
            if names := _names(map(text_of, alike)):
                return names
    for element in select(page.root, _WITH_LINKS + _IN_THE_TEXT):
        if _BY.fullmatch(f"{(element.text or '').strip()} "):
            return _names(map(text_of, select(element, ".//a")))
    return []


def _names(bylines: Iterable[str]) -> list[str]:
    names = []
    for byline in bylines:
        for part in _LIST_MARK.split(_NOTE.sub("", _BY.sub("", plain(byline)))):
            people = _AND.split(part.strip().removeprefix("and "))
            # In "José Ortega y Gasset", what follows the conjunction is no whole name.
            names += people if all(" " in person for person in people) else [part.strip()]
    fit = (name for name in names if len(name) <= _LONGEST_NAME and not _NO_NAME.search(name))
    return list(dict.fromkeys(fit))
