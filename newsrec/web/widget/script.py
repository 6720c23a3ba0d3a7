"""Serves /widget.js, minified, with its styles inside so that it takes one request."""

import sys
from functools import cache
from hashlib import sha256
from importlib.resources import files

import orjson
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import etag, require_safe

_HOUR, _WEEK = 3600, 7 * 24 * 3600
# The files in browser/, which share one scope. Each uses only those before it.
_PARTS = (
    *("basics", "requests", "tcf", "consent", "visitor", "reports", "seen", "reading"),
    *("cards", "box", "layout", "tags", "start"),
)


@cache
def source() -> bytes:
    folder = files(__package__) / "browser"
    styles = _minified("text/css", (folder / "widget.css").read_text("utf-8"))
    joined = "".join((folder / f"{part}.js").read_text("utf-8") for part in _PARTS)
    code = joined.replace('"{widget.css}"', orjson.dumps(styles).decode())
    return _minified("text/javascript", f'(() => {{"use strict"; {code}}})();').encode()


def _minified(media_type: str, text: str) -> str:
    """Returns the text minified on Linux. The minifier has no wheel for macOS."""
    if sys.platform == "linux":
        import minify  # starts Go's runtime, which only a process that serves the script needs

        text = minify.string(media_type, text)
    return text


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
