"""Finds the names of a page's authors."""

import re
from collections.abc import Iterable, Iterator

from newsrec.sources.web_pages import site_names
from newsrec.sources.web_pages.markup import Element, after_headline, select, text_of
from newsrec.sources.web_pages.page import Page, plain
from newsrec.sources.web_pages.structured_data import Item, types_of

_META_TAGS = ("author", "article:author", "dc.creator", "dcterms.creator")
# Analytics firms and publishers each put a prefix of their own before the word.
_OTHER_META_TAGS = re.compile(
    r"(?!.*(image|photo|video))(.*[:._-])?(authors?([:_-]name)?|byl(ine)?)"
)
_IN_THE_TEXT = (
    "[not(ancestor::aside or ancestor::nav or ancestor::figure"
    " or ancestor::*[contains(@id, 'comment')])]"
)
# HTML's own mark, and then the classes of microformats and of most themes.
_SHOWN = (
    "//a[contains(@rel, 'author')]",
    "//*[@itemprop='author' or @property='author']",
    "//*[contains(@class, 'p-author') or contains(@class, 'author') and contains(@class, 'name')]",
    "//*[contains(@class, 'byline') or contains(@class, 'author')]",
)
_TO_A_PROFILE = " or ".join(f"contains(@href, '/{word}')" for word in ("author", "autor", "auteur"))
_WITH_LINKS = "//*[self::p or self::li or self::span or self::div][a or */a]"
_LONGEST_NAME = 60
_LONGEST_BYLINE = 200  # a theme may give a class such as `author-ann` to the whole article
_BY = re.compile(
    r"^((written |posted )?by|von|por|par|door|av|af|text|author|autor(in)?)(:\s?|\s)", re.I
)
_NOTE = re.compile(r"\s?[(（][^()（）]*[)）]")
_LIST_MARK = re.compile(r"[,;|、，；]")
_AND = re.compile(r" (?:and|&|und|et|y|e|en|og|och|i|ja|ve|и|та) ")
# What a byline shows after its names: "Ann Lee on 1 March", "Ann Lee · 4 min read".
_AFTER_NAMES = re.compile(r"(\s(on|[-–—·•])\s|[,|])[^,|]*\d.*")
_DATE_OR_CREDIT = re.compile(r"[\d:©]|^(posted|published|updated)$", re.I)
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
            names: list[str] = []
            has_people = False
            for author in page.items.values(item, role):
                if isinstance(author, str):
                    names.append(author)
                    has_people = True
                elif isinstance(author, dict):
                    names += _names_of(page, author)
                    is_group = any(kind.endswith("organization") for kind in types_of(author))
                    has_people |= not is_group
            yield names, has_people
    for name in _META_TAGS:
        yield page.meta.all(name), True
    yield page.meta.like(_OTHER_META_TAGS), True
    for number in "12":  # the labelled values that chat programs show under a link
        if _BY.fullmatch(f"{page.meta.first(f'twitter:label{number}')} "):
            yield page.meta.all(f"twitter:data{number}"), True


def _names_of(page: Page, author: Item) -> list[str]:
    parts = ("givenName", "additionalName", "familyName")
    spelled_out = " ".join(text for part in parts for text in page.items.texts(author, part))
    return page.items.texts(author, "name") or [spelled_out]


def _shown(page: Page) -> list[str]:
    for path in _SHOWN:
        for element in select(page.root, path + _IN_THE_TEXT)[:5]:
            # Co-authors stand side by side, and any further off wrote other articles.
            beside = (e for e in element.itersiblings(element.tag) if e.keys() == element.keys())
            alike = [element, *(e for e in beside if e.get("class") == element.get("class"))]
            if names := _names_in(alike):
                return names
    for element in select(page.root, _WITH_LINKS + _IN_THE_TEXT):
        if _BY.fullmatch(f"{(element.text or '').strip()} "):
            return _names_in(select(element, ".//a"))
    if names := _names_in(after_headline(page.root, _TO_A_PROFILE)):
        return names
    lines = after_headline(page.root, "self::p or self::address or self::span or self::div")
    return _names_in([each for each in lines if _is_byline(text_of(each))][:1])


def _is_byline(text: str) -> bool:
    """Says whether a line is "By" and some names, and not a sentence that starts with that word."""
    if len(text) > _LONGEST_BYLINE or not _BY.match(text):
        return False
    words = _AND.sub(" ", _AFTER_NAMES.sub("", _BY.sub("", text))).split()
    return len(words) > 1 and all(word[0].isupper() for word in words)


def _names_in(elements: Iterable[Element]) -> list[str]:
    texts = (text for text in map(text_of, elements) if len(text) <= _LONGEST_BYLINE)
    names = _names(_AFTER_NAMES.sub("", text) for text in texts)
    return [name for name in names if not _DATE_OR_CREDIT.search(name)]


def _names(bylines: Iterable[str]) -> list[str]:
    names = []
    for byline in bylines:
        for part in _LIST_MARK.split(_NOTE.sub("", _BY.sub("", plain(byline)))):
            people = _AND.split(part.strip().removeprefix("and "))
            # In "José Ortega y Gasset", what follows the conjunction is no whole name.
            names += people if all(" " in person for person in people) else [part.strip()]
    fit = (name for name in names if len(name) <= _LONGEST_NAME and not _NO_NAME.search(name))
    return list(dict.fromkeys(fit))
