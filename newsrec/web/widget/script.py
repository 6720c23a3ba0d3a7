"""Serves /widget.js, with its styles inside so that it takes one request."""

import re
from functools import cache
from hashlib import sha256
from importlib.resources import files

import orjson
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import etag, require_safe

_COMMENT_LINE = re.compile(r"//.*|/\*.*\*/")
_CSS_SPACING = re.compile(r"(?<=[{:;,]) | (?=[{}])|;(?= ?})")
# A string, which is kept, or a space beside punctuation, or the separator before a closing brace.
_SCRIPT_SPACING = re.compile(
    r"""("[^"]*"|`[^`]*`)|(?<=[=,:{})|&?<>*]) | (?=[=:{}(|&?<>*!"`])|[;,](?=})"""
)
_HOUR, _WEEK = 3600, 7 * 24 * 3600


@cache
def source() -> bytes:
    styles = _CSS_SPACING.sub("", _compact("widget.css"))
    code = _SCRIPT_SPACING.sub(r"\1", _compact("widget.js"))
    return code.replace('"{widget.css}"', orjson.dumps(styles).decode()).encode()


def _compact(name: str) -> str:
    """Returns a file as one line, without indentation or the lines that are only a comment."""
    lines = map(str.strip, (files(__package__) / name).read_text("utf-8").splitlines())
    return "".join(line for line in lines if not _COMMENT_LINE.fullmatch(line))


@require_safe
@gzip_page
# With a stale copy to use, a browser needn't wait for a server that is slow or down.
@cache_control(public=True, max_age=_HOUR, stale_while_revalidate=_WEEK, stale_if_error=_WEEK)
@etag(lambda request: sha256(source()).hexdigest())
def script(request: HttpRequest) -> HttpResponse:
    """Serves the script to anyone, since it is the same on every site and holds no data."""
    headers = {
        "Content-Type": "text/javascript; charset=utf-8",
        "X-Content-Type-Options": "nosniff",
        "Access-Control-Allow-Origin": "*",  # for a tag with an integrity hash
        "Cross-Origin-Resource-Policy": "cross-origin",
    }
    return HttpResponse(source(), headers=headers)
