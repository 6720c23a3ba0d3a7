"""Finds the picture in an entry's HTML, and tells pictures from avatars, buttons and pixels."""

import re
from collections.abc import Iterator
from itertools import filterfalse, islice

from lxml import etree

_DECORATION = re.compile(
    r"^(https?:)?//([^/]*\.)?(gravatar|libravatar|addtoany|addthis|sharethis|doubleclick)\."
    r"|//(pixel|stats)\.(wp|wordpress)\.com/|feedburner\.com/~|feedsportal\.com/|medium\.com/_/stat"
    r"|/(avatars|emojis?|smile?ys|smilies|emoticons|icons|buttons|badges|profile_images)/"
    r"|/avatar/([0-9a-f]+\.\w+|[^./]*)$|/wp-(includes|content/plugins)/"
    r"|/(1x1|blank|clear|grey|lazy|loading|pixel|spacer|spinner|trans(parent)?)\.(gif|png|svg)$"
    r"|/((default|user|author)[-_]avatar|(lazy[-_]?(load)?[-_]?|image[-_])?placeholder"
    r"|(share|social|facebook|twitter|whatsapp|rss)[-_](button|btn|icon))[-_\dx]*\.\w+$"
    # Among an editor's uploads, a file of such a name is a story's picture.
    r"|^(?!.*/(uploads|20\d\d)/).*/(avatar|facebook|twitter|whatsapp|linkedin|pinterest|share|rss)"
    r"[-_\dx]*\.\w+$",
    re.IGNORECASE,
)
_DECORATIVE_CLASS = re.compile(
    r"(?<!\S)(?!tag-|category-)(\S*[-_])?"
    r"((gr)?avatar|emoji|smiley|sharedaddy|feedflare|author[-_]+(bio|box|image|photo)"
    r"|(share|sharing|social)[-_]+(bar|buttons?|icons?|links?))(?!\S)",
    re.IGNORECASE,
)
_SHARE_LINK = re.compile(
    r"^(mailto|whatsapp):|/(sharer?|shareArticle|submit|send)(\.php)?/?\?|/intent/|/pin/create/"
)
_CANDIDATE = re.compile(r"([^\s,]\S*)(?<!,)(?:\s+(\d+(?:\.\d+)?)[wx])?")
_PIXELS = re.compile(r"\s*(\d{1,5})(px)?\s*")
# A script moves the real address from such an attribute to `src` as the reader scrolls.
_LAZY = re.compile(
    r"data-(?!fallback|placeholder|error|low|thumb)([\w-]*src(set)?|original|lazy(-?load)?|echo)"
)
SOURCES_READ = 10
# In pixels: the side of the largest icon, and the thickness of a spacer or a dividing line.
ICON_SIDE = 48
SPACER_THICKNESS = 9


def first_picture(markup: str) -> str:
    """Returns the address of the first image that is no decoration, or ""."""
    if "<img" not in markup.lower():
        return ""
    page = etree.fromstring(f"<body>{markup}".encode(), etree.HTMLParser(encoding="utf-8"))
    images = (image for image in page.iter("img") if not _is_small(image) and not _adorns(image))
    return next((each for image in images for each in _addresses(image) if is_picture(each)), "")


def is_picture(address: str) -> bool:
    """Says whether an image's address may be that of an article's picture."""
    is_fetched = not address.lower().startswith(("data:", "about:", "blob:", "javascript:", "#"))
    return bool(address) and is_fetched and not _DECORATION.search(address.partition("?")[0])


def _addresses(image: etree._Element) -> Iterator[str]:
    """Yields the addresses that an <img> and its <picture> give, the likeliest to be real first."""
    around = next(image.iterancestors("picture"), image)
    after = around.getnext()
    # A picture for browsers without scripts, right after it, is the same one.
    plain = after.findall("img")[:1] if after is not None and after.tag == "noscript" else []
    for element in (
        *filterfalse(_is_small, plain),
        image,
        *islice(around.iter("source"), SOURCES_READ),
    ):
        lazy = filter(_LAZY.fullmatch, map(str, element.attrib))
        for name in (
            *sorted(lazy, key=lambda name: ("srcset" in name, len(name))),
            "src",
            "srcset",
        ):
            value = element.get(name, "").strip()
            yield _widest(value) if name.endswith("srcset") else value


def _widest(srcset: str) -> str:
    return max(_CANDIDATE.findall(srcset), key=lambda each: float(each[1] or 1), default=("",))[0]


def _is_small(image: etree._Element) -> bool:
    written = (_PIXELS.fullmatch(image.get(name, "")) for name in ("width", "height"))
    sides = [int(side[1]) for side in written if side]
    return bool(sides) and (max(sides) <= ICON_SIDE or min(sides) <= SPACER_THICKNESS)


def _adorns(image: etree._Element) -> bool:
    return any(
        _DECORATIVE_CLASS.search(each.get("class", "")) or _SHARE_LINK.search(each.get("href", ""))
        for each in (image, *image.iterancestors())
    )
