"""Reads what a page's form posted."""

from collections.abc import Collection

from django.http import QueryDict

TOKEN = "csrfmiddlewaretoken"


def values_in(posted: QueryDict, but: Collection[str] = ()) -> list[tuple[str, str]]:
    """Returns each name and value but the CSRF token, for a form that sends them again."""
    names = (name for name in posted if name != TOKEN and name not in but)
    return [(name, value) for name in names for value in posted.getlist(name)]
