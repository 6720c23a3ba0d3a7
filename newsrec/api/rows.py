"""Serializers for articles, readers and events, made from the columns that files have.

So a value is taken or refused alike, whichever way it comes in.
"""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from rest_framework import serializers

from newsrec.ingest.columns import ARTICLES, EVENTS, READERS, Column, Table
from newsrec.ingest.values import clean

_SCHEMAS: dict[str, dict[str, Any]] = {
    "integer": {"type": "integer"},
    "number": {"type": "number"},
    "time": {"type": "string", "format": "date-time", "description": "Or Unix seconds or ms."},
    "list": {"type": "array", "items": {"type": "string"}},
    "json": {"description": "A JSON object or list."},
    "email": {"type": "string", "format": "email"},
}


class ColumnField(serializers.Field[Any, Any, Any, Any]):
    default_error_messages = {"required": "is missing", "null": "is empty"}

    def __init__(self, column: Column) -> None:
        super().__init__(required=column.required, allow_null=not column.required)
        self.column = column

    def to_internal_value(self, data: Any) -> Any:
        structured = self.column.kind in ("list", "json")
        if isinstance(data, bool) or (isinstance(data, list | dict) and not structured):
            raise serializers.ValidationError("must be text or a number")
        try:
            return clean(self.column, data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


class ColumnFieldSchema(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]
    target_class = ColumnField

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        column: Column = self.target.column
        schema = _SCHEMAS.get(column.kind, {"type": "string"})
        length = {"string": "maxLength", "array": "maxItems"}.get(schema.get("type", ""), "")
        limits = {length: column.max_length, "minimum": column.low, "maximum": column.high}
        limits["enum"] = list(column.choices) or None  # type: ignore[assignment]
        return schema | {
            name: limit for name, limit in limits.items() if name and limit is not None
        }


def valid_rows(serializer: Any, rows: list[Any]) -> list[dict[str, Any]]:
    """As `serializer(many=True)` would have them, in a fraction of its time.

    A text that repeats down a column is checked once. The serializer only words the refusals.
    """
    fields = serializer._declared_fields
    checks = {name: lru_cache(None, typed=True)(f.run_validation) for name, f in fields.items()}
    required = {name for name, field in fields.items() if field.required}
    with suppress(serializers.ValidationError, TypeError):  # a list or an object can't be cached
        if all(isinstance(row, dict) and row.keys() >= required for row in rows):
            return [
                {name: checks[name](value) for name, value in row.items() if name in checks}
                for row in rows
            ]
    slowly = serializer(data=rows, many=True)
    slowly.is_valid(raise_exception=True)
    return list(slowly.validated_data)


def _serializer(name: str, table: Table, without: tuple[str, ...] = ()) -> Any:
    fields = {c.name: ColumnField(c) for c in table.columns if c.name not in without}
    return type(f"{name}Serializer", (serializers.Serializer,), fields)


ArticleFields = _serializer("ArticleFields", ARTICLES, without=("id", "withdrawn_at"))
ProfileFields = _serializer("ProfileFields", READERS, without=("id",))
EventFields = _serializer("Event", EVENTS)
MergeFields = type(
    "MergeSerializer", (serializers.Serializer,), {"from": ColumnField(READERS["id"])}
)
