"""Reads RSS 0.9x, 1.0 and 2.0, and Atom.

Only an entry's own children speak for it: a <title> further in is an author's or a picture's.
"""

import re
from collections.abc import Iterator

from newsrec.articles import statuses
from newsrec.sources.feeds.entry import Entry, Feed
from newsrec.sources.feeds.formats import media
from newsrec.sources.feeds.formats.elements import Element, read_root
from newsrec.sources.feeds.formats.exports import is_from_wordpress, marks_of
from newsrec.sources.feeds.formats.pictures import first_picture
from newsrec.text import plain_text
from newsrec.text.html_links import with_absolute_links
from newsrec.text.safe_html import sanitised

_SUMMARIES = ("description", "summary", "dc:description", "itunes:summary", "abstract")
_CONTENTS = ("content:encoded", "content", "body", "xhtml:body", "fullitem", "yandex:full-text")
_HTML_BY_DEFAULT = {"description", "dc:description", *_CONTENTS} - {"content"}
_PUBLISHED = ("pubdate", "published", "issued", "dcterms:issued")
_UPDATED = ("updated", "modified", "dcterms:modified", "dc:date", "lastbuilddate")
_EMAIL = re.compile(r"(?<![^\s(<])[(<]?[^\s@(<]+@[^\s@]+\.[^\s@(]+")


def read(xml: str) -> Feed:
    root = read_root(xml)
    head = next(iter(root.all("channel")), root)
    is_atom, needs_status = root.name == "feed", is_from_wordpress(head)
    return Feed(
        entries=tuple(_entry(item, is_atom, needs_status) for item in _items(root)),
        title=_plain(head.first("title", "dc:title"), is_atom),
        home=_link(head, "alternate"),
        own_url=_link(head, "self"),
        language=head.text_of("language", "dc:language") or head.language,
    )


def _items(parent: Element) -> Iterator[Element]:
    for child in parent.children:
        if child.name in ("item", "entry"):
            yield child
        else:
            yield from _items(child)


def _entry(item: Element, is_atom: bool, needs_status: bool) -> Entry:
    summary, content = _summary_and_content(item)
    title = item.first("title", "dc:title", "media:title")
    keywords = (*media.found(item, "media:keywords"), *item.all("itunes:keywords"))
    return Entry(
        guid=_guid(item),
        link=item.text_of("feedburner:origlink") or _link(item, "alternate") or _permalink(item),
        title=_plain(title, is_atom),
        summary=_plain(summary, is_atom),
        body=_plain(content, is_atom),
        body_html=_markup(content or summary, is_atom),
        image=media.picture(item) or _picture_in(content) or _picture_in(summary),
        author=", ".join(dict.fromkeys(filter(None, _authors(item)))),
        language=item.text_of("language", "dc:language") or (title or item).language,
        categories=tuple(map(plain_text.from_either, _categories(item))),
        keywords=tuple(word for each in keywords for word in _plain(each, False).split(",")),
        published=_times(item, _PUBLISHED),
        updated=_times(item, _UPDATED),
        unpublished=statuses.why_unpublished(marks_of(item, needs_status)),
    )


def _summary_and_content(item: Element) -> tuple[Element | None, Element | None]:
    summaries = [each for each in item.all(*_SUMMARIES) if each.text]
    contents = [each for each in item.all(*_CONTENTS) if each.text and _is_text(each)]
    summary = summaries[0] if summaries else media.description(item)
    if summary and not contents:
        # Some feeds have a teaser in one of these, and the article in the next.
        contents = [each for each in summaries if len(each.text) > len(summary.text)]
    return summary, max(contents, key=lambda each: len(each.text), default=None)


def _is_text(content: Element) -> bool:
    kind = content.get("type").lower()
    return "/" not in kind or kind.startswith("text/") or "html" in kind


def _is_html(element: Element) -> bool:
    kind = element.get("type").lower()
    return element.has_children or ("html" in kind if kind else element.name in _HTML_BY_DEFAULT)


def _html_in(element: Element) -> str:
    """Returns the HTML of an element. Unless it says that it is HTML, it may be plain text."""
    is_said = element.has_children or element.get("type")
    return element.text if is_said else plain_text.only_tags(element.text)


def _markup(element: Element | None, is_atom: bool) -> str:
    """Returns an element's HTML, or "" if it holds only text."""
    if element is None or "<" not in element.text:
        return ""
    if _is_html(element):
        return with_absolute_links(_html_in(element), element.base)
    return "" if is_atom else with_absolute_links(plain_text.as_html(element.text), element.base)


def _plain(element: Element | None, is_atom: bool) -> str:
    if element is None:
        return ""
    if _is_html(element):
        return plain_text.from_html(sanitised(_html_in(element)))  # which leaves out captions
    # Only Atom says for certain that a text is plain.
    return (plain_text.from_text if is_atom else plain_text.from_either)(element.text)


def _picture_in(element: Element | None) -> str:
    return element.resolved(found) if element and (found := first_picture(element.text)) else ""


def _guid(item: Element) -> str:
    if not (guids := item.all("guid", "id")):
        return item.get("about")
    return _as_link(guids[-1]) if _is_permalink(guids[-1]) else guids[-1].own_text


def _is_permalink(guid: Element) -> bool:
    return guid.attributes.get("ispermalink", "true") == "true"


def _as_link(guid: Element) -> str:
    return guid.own_text and guid.resolved(guid.own_text)


def _permalink(item: Element) -> str:
    """Returns the guid of an entry that has no link, unless it is no URL, as many aren't."""
    if any("href" not in link.attributes for link in item.all("link")):
        return ""
    link = next(map(_as_link, filter(_is_permalink, item.all("guid", "id"))), "")
    return link if link.startswith(("http://", "https://", "/")) else ""


def _link(parent: Element, relation: str) -> str:
    links = [
        link for link in parent.all("link") if (link.get("rel").lower() or "alternate") == relation
    ]
    links.sort(key=lambda link: "html" not in (link.get("type").lower() or "html"))
    return next(filter(None, map(_address, links)), "")


def _address(link: Element) -> str:
    if "href" in link.attributes:
        return link.resolved(link.get("href"))
    # A link's text is often escaped twice, or has a parameter that was taken for an entity.
    text = re.sub(r"(&\w+);", r"\1", link.own_text.replace("&amp;", "&"), flags=re.ASCII)
    return link.resolved(address) if (address := link.get("url") or text) else ""


def _authors(item: Element) -> Iterator[str]:
    """Yields each author's name, without the e-mail address that RSS asks for."""
    for author in item.all("author", "dc:creator", "dc:author", "itunes:author"):
        signed = author.text_of("name", "a") or author.own_text
        name = _EMAIL.sub("", signed).strip()
        if name != signed and name.startswith("("):
            name = name[1:].removesuffix(")")
        yield plain_text.from_either(name)


def _categories(item: Element) -> Iterator[str]:
    """Yields the entry's own categories, and after them those of its media."""
    for each in (
        *item.all("category", "dc:subject"),
        *item.all("itunes:category", "media:category"),
    ):
        yield each.get("label") or each.get("term") or each.get("text") or each.own_text
    for each in item.all("tags", "keywords"):
        yield from each.own_text.split(",")


def _times(item: Element, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(each.text for name in names for each in item.all(name))
