"""Reads what Media RSS, enclosures and podcasts' elements say of an entry."""

import re
from collections.abc import Iterator

from newsrec.sources.feeds.formats.elements import Element
from newsrec.sources.feeds.formats.pictures import is_picture

_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif")


def picture(item: Element) -> str:
    """Returns the address of the best picture that an entry lists beside its text, or ""."""
    links = (link for link in item.all("link") if link.get("rel").lower() == "enclosure")
    kinds = (
        filter(_is_image, found(item, "media:content")),
        filter(_is_image, (*item.all("enclosure"), *links)),
        found(item, "media:thumbnail"),
        item.all("image", "itunes:image"),
    )
    ranked = (each for kind in kinds for each in sorted(kind, key=_width, reverse=True))
    return next(filter(is_picture, map(_address, ranked)), "")


def description(item: Element) -> Element | None:
    """Returns the description of the entry's video or sound. That of a picture is a caption."""
    for holder in _holders(item):
        media = [holder] if holder.name == "media:content" else holder.all("media:content")
        if any(map(_is_played, media)) and (text := holder.first("media:description")):
            return text
    return None


def found(item: Element, name: str) -> list[Element]:
    """Returns the elements of this name at each level where Media RSS allows them."""
    return [element for holder in _holders(item) for element in holder.all(name)]


def _holders(element: Element) -> Iterator[Element]:
    yield element
    for child in element.all("media:group", "media:content"):
        yield from _holders(child)


def _kind(media: Element) -> str:
    return (media.get("medium") or media.get("type")).lower()


def _is_image(media: Element) -> bool:
    if kind := _kind(media):
        return kind.startswith("image")
    return _address(media).partition("?")[0].lower().endswith(_PICTURE_SUFFIXES)


def _is_played(media: Element) -> bool:
    return _kind(media).startswith(("video", "audio", "application/x-shockwave-flash"))


def _address(media: Element) -> str:
    address = media.get("url") or media.get("href") or media.text_of("url")
    if not address and re.fullmatch(r"(https?:)?/\S+", media.own_text):
        address = media.own_text
    return address and media.resolved(address)


def _width(media: Element) -> float:
    return float(width) if (width := media.get("width")).isdecimal() else 0
