"""Parses a list's query string by hand, since a serializer would cost a fifth of a page's time."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from django.utils.datastructures import MultiValueDict
from drf_spectacular.utils import OpenApiParameter as Parameter
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.request import Request

from newsrec.articles.fields import ARTICLES
from newsrec.files.columns import EVENTS
from newsrec.files.values import clean
from newsrec.web.api.access import editions_of
from newsrec_core.article import Facet
from newsrec_core.time import HOUR

PAGE_LIMIT = 100
HOT_LIMIT = 1000
FACETS: tuple[Facet, ...] = (
    "category",
    "publisher",
    "author",
    "tag",
    "language",
    "edition",
    "kind",
)
_ACCESS, _KINDS = ARTICLES["access"].choices, ARTICLES["kind"].choices
_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_SEVERAL = "Repeat it, or use commas, for several."

FILTERS = [
    *(
        Parameter(facet, many=True, description=f"Only articles of this {facet}. {_SEVERAL}")
        for facet in FACETS
        if facet != "kind"
    ),
    Parameter(
        "kind",
        many=True,
        enum=_KINDS,
        description="Only articles of this kind. It is the way to ask for sponsored ones.",
    ),
    Parameter("not_tag", many=True, description=f"No articles with this tag. {_SEVERAL}"),
    Parameter(
        "access",
        many=True,
        enum=_ACCESS,
        description="Only free articles, or only paywalled ones. One that doesn't say is free.",
    ),
    Parameter("max_age_hours", float, description="Only articles up to this old."),
    Parameter("exclude", many=True, description=f"An article's id, to leave out. {_SEVERAL}"),
]
REPEATABLE = frozenset(parameter.name for parameter in FILTERS if parameter.many)
PEEK = Parameter("peek", bool, description="Look without recording anything.")
CONTEXT = [
    Parameter("device", description="As in events."),
    Parameter("region", description="As in events. By default, that of the reader's profile."),
    Parameter("surface", description="Where the page is shown. It is recorded with the exposure."),
    PEEK,
    Parameter("Idempotency-Key", location="header", description="A repeat gets the same page."),
]

Options: TypeAlias = "MultiValueDict[str, str]"
Value = TypeVar("Value")


def limit_parameter(most: int, default: int = 10) -> Parameter:
    return Parameter("limit", {"type": "integer", "minimum": 1, "maximum": most}, default=default)


def selection(request: Request, most: int, given: "Options | None" = None) -> dict[str, Any]:
    """Returns the limit and the filters, as keyword arguments for a `Query`.

    They are the query string's, unless others are `given`. They keep to the key's editions.
    """
    given = request.query_params if given is None else given
    return selection_in(given, most, editions_of(request))


def selection_in(given: Options, most: int, bound_to: frozenset[str]) -> dict[str, Any]:
    """Returns the limit and the filters among some options, kept to these casefolded editions."""
    if not given and not bound_to:
        return {}
    hours = _read(given, "max_age_hours", float, lambda h: 0 <= h < math.inf, "a number of hours")
    return {
        "limit": limit(given, most),
        "max_age": None if hours is None else round(min(hours, 1e9) * HOUR),
        "labels": _labels(given, bound_to),
        "not_tags": _folded(given, "not_tag"),
        "paywalled": _paywalled(given),
        "exclude": frozenset(_several(given, "exclude")),
    }


def limit(given: Options, most: int, default: int = 10) -> int:
    return count(given, "limit", most, default)


def count(given: Options, name: str, most: int, default: int) -> int:
    expected = f"a whole number from 1 to {most}"
    return _read(given, name, int, lambda n: 1 <= n <= most, expected) or default


def cursor(given: Options, name: str) -> int:
    return _read(given, name, int, lambda n: 0 <= n < 2**62, "a number from an earlier page") or 0


def label(given: Options, name: str) -> str | None:
    try:
        return str(clean(EVENTS["device"], given[name]) or "") or None if name in given else None
    except ValueError as error:
        raise ValidationError({name: [str(error)]}) from None


def flag(given: Options, name: str) -> bool:
    text = _read(given, name, str.lower, _FLAGS.__contains__, "true or false")
    return _FLAGS[text or "false"]


def _labels(given: Options, bound_to: frozenset[str]) -> dict[Facet, frozenset[str]]:
    labels = {facet: _folded(given, facet) for facet in FACETS if facet in given}
    if "language" in labels:
        labels["language"] = frozenset(tag.replace("_", "-") for tag in labels["language"])
    if "kind" in labels:
        labels["kind"] = _chosen(given, "kind", _KINDS)
    if bound_to:
        labels["edition"] = bound_to & (labels.get("edition") or bound_to)
        if not labels["edition"]:
            raise PermissionDenied(f"This key is only for {', '.join(sorted(bound_to))}.")
    return {facet: values for facet, values in labels.items() if values}


def _paywalled(given: Options) -> bool | None:
    wanted = _chosen(given, "access", _ACCESS)
    return "paywall" in wanted if len(wanted) == 1 else None


def _chosen(given: Options, name: str, choices: tuple[str, ...]) -> frozenset[str]:
    wanted = frozenset(value for value in _folded(given, name) if "," not in value)
    if not wanted.issubset(choices):
        raise ValidationError({name: [f"must be {', '.join(choices[:-1])} or {choices[-1]}"]})
    return wanted


def _folded(given: Options, name: str) -> frozenset[str]:
    return frozenset(map(str.casefold, _several(given, name))) if name in given else frozenset()


def _read(
    given: Options,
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


def _several(given: Options, name: str) -> set[str]:
    """Returns a repeatable option's values. One with commas counts whole as well as in parts."""
    values = given.getlist(name)
    return {part.strip() for value in values for part in (value, *value.split(","))} - {""}
