"""Finds the picture in an entry's HTML."""

import html
import re

import nh3

_IMAGE = re.compile(r"<img [^>]*>")
_SOURCE = re.compile(r'src="([^"]+)"')
_NO_PICTURE = re.compile(r'(width|height)="\d(px)?"|/emoji/|feedburner\.com/~')


def first_picture(markup: str) -> str:
    """Returns the URL of the first image that is no tracking pixel or emoji, or ""."""
    if "<img" not in markup.lower():
        return ""
    safe = nh3.clean(markup, tags={"img"}, attributes={"img": {"src", "width", "height"}})
    for image in _IMAGE.findall(safe):
        if (source := _SOURCE.search(image)) and not _NO_PICTURE.search(image):
            return html.unescape(source[1])
    return ""
