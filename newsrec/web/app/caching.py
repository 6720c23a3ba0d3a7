"""Decides how a browser may keep a list for its Back button, without showing it to the next reader.

When a reader leaves a browser, `Visitor.remember` sends Clear-Site-Data. Browsers ignore that over
plain HTTP, where `Vary` guards their HTTP cache and owner.js their back/forward cache.
"""

from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

from newsrec.web.cookies import cookie_name

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")  # which browsers trust as they do HTTPS
_SCRIPT_COOKIE = "newsrec_script"  # set by owner.js


def keep_for_back(request: HttpRequest, response: HttpResponse) -> None:
    """Lets the browser cache the page for Back alone, if the next reader can be kept from it."""
    is_secure = request.is_secure() or split_domain_port(request.get_host())[0] in _LOOPBACK
    if is_secure or cookie_name("reader") not in request.COOKIES:  # a first page isn't personal
        del response["Vary"]  # which would lose the copy whenever any cookie of the host changed
    elif _SCRIPT_COOKIE in request.COOKIES:
        response["Vary"] = "Cookie"
    else:
        return
    response["Cache-Control"] = "private, no-cache"
