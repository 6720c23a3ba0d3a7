"""Names the route that a path belongs to, so that labels and logs hold no id and no token."""

import re
from collections.abc import Iterable, Iterator

from django.urls import URLPattern, URLResolver, get_resolver

UNKNOWN = "unknown"


class Routes:
    """All of Django's patterns as one expression, which is many times quicker than resolving."""

    def __init__(self, mount: str) -> None:
        routes = [*_walk(get_resolver().url_patterns), ("static/<path>", "static/")]
        self._names = [UNKNOWN, *(f"/{name}" for name, _ in routes)]
        # The empty group that says which matched comes last, so a miss costs only a comparison.
        either = "|".join(f"{pattern}()" for _, pattern in routes)
        self._match = re.compile(f"(?:{re.escape(mount)})?(?:/|\\Z)(?:{either})").match

    def name_of(self, path: str) -> str:
        found = self._match(path)
        return self._names[found.lastindex or 0] if found else UNKNOWN


def _walk(patterns: Iterable[URLPattern | URLResolver]) -> Iterator[tuple[str, str]]:
    for each in patterns:
        name = re.sub(r"<\w+:", "<", str(each.pattern))
        pattern = re.sub(r"\(\?P<\w+>", "(?:", each.pattern.regex.pattern.removeprefix("^"))
        if isinstance(each, URLResolver):
            yield from ((name + end, pattern + rest) for end, rest in _walk(each.url_patterns))
        elif pattern:  # an empty one catches what no route does
            yield name, pattern
