"""What DRF's serializers are too lax or too late about."""

from collections.abc import Collection, Mapping
from typing import Any

from rest_framework import serializers


class BoundedList(serializers.ListField):
    """DRF's own would validate each of a million items, and only then count them."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, list) and self.max_length is not None and len(data) > self.max_length:
            limit = f"has {len(data):,} items; the limit is {self.max_length:,}"
            raise serializers.ValidationError(limit)
        return super().to_internal_value(data)


def refuse_unknown(fields: Collection[str], given: Any, ignored: Collection[str] = ()) -> None:
    """For a body where a misspelt field that was ignored would do harm."""
    if isinstance(given, Mapping) and (unknown := given.keys() - {*fields, *ignored}):
        raise serializers.ValidationError({min(unknown)[:100]: [f"is none of {', '.join(fields)}"]})
