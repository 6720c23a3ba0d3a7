"""Redirects to the page that a link or a form says it came from."""

from django.http import HttpResponseRedirect, QueryDict
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme


def redirect_back(given: QueryDict, otherwise: str) -> HttpResponseRedirect:
    """Redirects to `back` if that is a path on this site, or else to the route `otherwise`."""
    back = given.get("back", "")
    is_here = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return HttpResponseRedirect(back if is_here else reverse(otherwise))
