"""Validates a request's body with a serializer."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from newsrec.web.api.base import body_of, view_of
from newsrec.web.api.known_options import options_of

# The limits on one field. DRF validates each item of a list before it counts them, and prints a
# wrong value, which for a deep one overflows the stack.
MOST_VALUES = 10_000
MOST_DEPTH = 254  # as orjson can write


def fields_of(request: Request, serializer_class: type[Serializer[Any]]) -> Any:
    """Returns the valid fields of the request's body."""
    return fields_in(body_of(request), request, serializer_class)


def fields_in(body: Any, request: Request, serializer_class: type[Serializer[Any]]) -> Any:
    """Returns the valid fields of a body that has been read already."""
    serializer = shared(serializer_class)
    if isinstance(body, dict):
        _refuse_options(request, body.keys() - serializer.fields.keys())
        for name in body.keys() & serializer.fields.keys():
            check_size(name, body[name])
    return serializer.run_validation(body)


@cache
def shared(serializer_class: type[Serializer[Any]]) -> Serializer[Any]:
    """Returns the one instance that validates all requests, since a new one copies every field."""
    return serializer_class()


def refuse_unknown(fields: Collection[str], given: Any, ignored: Collection[str] = ()) -> None:
    """Raises ValidationError for an unknown field, where ignoring a misspelling would do harm."""
    if isinstance(given, Mapping) and (unknown := given.keys() - {*fields, *ignored}):
        raise ValidationError({min(unknown)[:100]: [f"is none of {', '.join(fields)}"]})


def _refuse_options(request: Request, unknown: set[str]) -> None:
    """Raises ValidationError for a filter or another option that was put in the body."""
    view, method = view_of(request), str(request.method).lower()
    if unknown and (misplaced := unknown & options_of(view, method).keys()):
        raise ValidationError({min(misplaced): ["belongs in the query, not in the body"]})


def check_size(name: str, value: object) -> None:
    level, count = [value], 0
    for _ in range(MOST_DEPTH + 1):
        holders = [each for each in level if isinstance(each, list | dict)]
        if not holders:
            return
        if (count := count + sum(map(len, holders))) > MOST_VALUES:
            raise ValidationError({name: [f"holds more than {MOST_VALUES:,} values"]})
        level = [each for holder in holders for each in _within(holder)]
    raise ValidationError({name: [f"is nested more than {MOST_DEPTH} deep"]})


def _within(holder: list[object] | dict[str, object]) -> Iterable[object]:
    return holder.values() if isinstance(holder, dict) else holder
