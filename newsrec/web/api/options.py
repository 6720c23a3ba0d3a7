"""Parses a list's query string by hand, since a serializer would cost a fifth of a page's time."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

from django.http import QueryDict
from drf_spectacular.utils import OpenApiParameter as Parameter
from rest_framework.exceptions import ValidationError

from newsrec.articles.fields import ARTICLES
from newsrec.files.columns import EVENTS
from newsrec.files.values import clean
from newsrec_core.article import Facet
from newsrec_core.time import HOUR

PAGE_LIMIT = 100
HOT_LIMIT = 1000
FACETS: tuple[Facet, ...] = ("category", "publisher", "tag", "language")
_ACCESS = ARTICLES["access"].choices
_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_SEVERAL = "Repeat it, or use commas, for several."

FILTERS = [
    *(
        Parameter(facet, many=True, description=f"Only articles of this {facet}. {_SEVERAL}")
        for facet in FACETS
    ),
    Parameter(
        "access",
        many=True,
        enum=_ACCESS,
        description="Only free articles, or only paywalled ones. One that doesn't say is free.",
    ),
    Parameter("max_age_hours", float, description="Only articles up to this old."),
    Parameter("exclude", many=True, description=f"An article's id, to leave out. {_SEVERAL}"),
]
PEEK = Parameter("peek", bool, description="Look without recording anything.")
CONTEXT = [
    Parameter("device", description="As in events."),
    Parameter("region", description="As in events. By default, that of the reader's profile."),
    Parameter("surface", description="Where the page is shown. It is recorded with the exposure."),
    PEEK,
    Parameter("Idempotency-Key", location="header", description="A repeat gets the same page."),
]

Value = TypeVar("Value")


def limit_parameter(most: int, default: int = 10) -> Parameter:
    return Parameter("limit", {"type": "integer", "minimum": 1, "maximum": most}, default=default)


def selection(given: QueryDict, most: int) -> dict[str, Any]:
    """Returns the limit and the filters, as keyword arguments for a `Query`."""
    if not given:
        return {}
    hours = _read(given, "max_age_hours", float, lambda h: 0 <= h < math.inf, "a number of hours")
    labels = {facet: frozenset(v.casefold() for v in _several(given, facet)) for facet in FACETS}
    return {
        "limit": limit(given, most),
        "max_age": None if hours is None else round(min(hours, 1e9) * HOUR),
        "labels": {facet: values for facet, values in labels.items() if values},
        "paywalled": _paywalled(given),
        "exclude": frozenset(_several(given, "exclude")),
    }


def limit(given: QueryDict, most: int, default: int = 10) -> int:
    expected = f"a whole number from 1 to {most}"
    return _read(given, "limit", int, lambda n: 1 <= n <= most, expected) or default


def cursor(given: QueryDict, name: str) -> int:
    return _read(given, name, int, lambda n: 0 <= n < 2**62, "a number from an earlier page") or 0


def label(given: QueryDict, name: str) -> str | None:
    try:
        return str(clean(EVENTS["device"], given[name]) or "") or None if name in given else None
    except ValueError as error:
        raise ValidationError({name: [str(error)]}) from None


def flag(given: QueryDict, name: str) -> bool:
    text = _read(given, name, str.lower, _FLAGS.__contains__, "true or false")
    return _FLAGS[text or "false"]


def _paywalled(given: QueryDict) -> bool | None:
    if "access" not in given:
        return None
    wanted = {value.lower() for value in _several(given, "access") if "," not in value}
    if not wanted.issubset(_ACCESS):
        raise ValidationError({"access": [f"must be {' or '.join(_ACCESS)}"]})
    return "paywall" in wanted if len(wanted) == 1 else None


def _read(
    given: QueryDict,
    name: str,
    parse: Callable[[str], Value],
    allowed: Callable[[Value], bool],
    expected: str,
) -> Value | None:
    if not (text := given.get(name)):
        return None
    try:
        if allowed(value := parse(text)):
            return value
    except ValueError:
        pass
    raise ValidationError({name: [f"must be {expected}"]})


def _several(given: QueryDict, name: str) -> set[str]:
    """Returns a repeatable option's values. One with commas counts whole as well as in parts."""
    values = given.getlist(name)
    return {part.strip() for value in values for part in (value, *value.split(","))} - {""}
