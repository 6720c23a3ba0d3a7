"""Finds a path's route: its view, and a name for labels and logs that holds no id and no token."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from django.urls import URLPattern, URLResolver, get_resolver

UNKNOWN = "unknown"
PROBES = frozenset(("/healthz", "/readyz", "/metrics"))
_NAMED_GROUP = re.compile(r"\(\?P<\w+>")


class _Route(NamedTuple):
    name: str
    pattern: str
    view: Any = None


class Routes:
    """All of Django's patterns as one expression, which is many times quicker than resolving."""

    def __init__(self, mount: str = "") -> None:
        routes = [*_walk(get_resolver().url_patterns), _Route("static/<path>", "static/")]
        self._names = [UNKNOWN, *(f"/{route.name}" for route in routes)]
        self._routes = routes
        # The empty group that says which matched comes last, so a miss costs only a comparison.
        either = "|".join(f"{_NAMED_GROUP.sub('(?:', route.pattern)}()" for route in routes)
        self._match = re.compile(f"(?:{re.escape(mount)})?(?:/|\\Z)(?:{either})").match

    def name_of(self, path: str) -> str:
        found = self._match(path)
        return self._names[found.lastindex or 0] if found else UNKNOWN

    def resolve(self, path: str) -> tuple[Callable[..., Any], dict[str, str]]:
        """Returns a path's view and its arguments, for routes that take these as plain text."""
        if not (found := self._match(path)) or not found.lastindex:
            catch_all = get_resolver().resolve(path)
            return catch_all.func, catch_all.kwargs
        _, pattern, view = self._routes[found.lastindex - 1]
        arguments = re.match(pattern, path[1:])
        assert arguments
        return view, arguments.groupdict()


def _walk(patterns: Iterable[URLPattern | URLResolver]) -> Iterator[_Route]:
    for each in patterns:
        name = re.sub(r"<\w+:", "<", str(each.pattern))
        pattern = each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            for inner in _walk(each.url_patterns):
                yield _Route(name + inner.name, pattern + inner.pattern, inner.view)
        elif pattern:  # an empty one catches what no route does
            yield _Route(name, pattern, each.callback)
