"""Serializers for articles, readers and events, made from the columns that files have.

A value is therefore accepted or refused alike, whichever way it comes in.
"""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from rest_framework import serializers

from newsrec.articles.fields import ARTICLES
from newsrec.files.columns import EVENTS, READERS, Column, Table
from newsrec.files.values import are_plain, clean

_NESTED = (list, dict)
_SCHEMAS: dict[str, dict[str, Any]] = {
    "integer": {"type": "integer"},
    "number": {"type": "number"},
    "boolean": {"type": "boolean"},
    "time": {"type": "string", "format": "date-time", "description": "Or Unix seconds or ms."},
    "list": {"type": "array", "items": {"type": "string"}},
    "json": {"description": "A JSON object or list."},
    "email": {"type": "string", "format": "email"},
}


class ColumnSerializerField(serializers.Field[Any, Any, Any, Any]):
    default_error_messages = {"required": "is missing", "null": "is empty"}

    def __init__(self, column: Column) -> None:
        super().__init__(required=column.required, allow_null=not column.required)
        self.column = column

    def to_internal_value(self, data: Any) -> Any:
        try:
            return _cleaned(self.column, data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


class ColumnFieldSchema(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]
    target_class = ColumnSerializerField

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
    """Validates rows as `serializer(many=True)` would, in a fraction of its time.

    A field that only other rows give is None. The serializer runs only to word the errors.
    """
    with suppress(ValueError, TypeError, serializers.ValidationError):
        if all(isinstance(row, dict) for row in rows):
            named = set().union(*rows)
            columns = {
                name: _all_cleaned(field.column, [row.get(name) for row in rows])
                for name, field in serializer._declared_fields.items()
                if field.required or name in named
            }
            each = zip(*columns.values(), strict=True)
            return list(
                map(serializer().validate, (dict(zip(columns, row, strict=True)) for row in each))
            )
    slowly = serializer(data=rows, many=True)
    slowly.is_valid(raise_exception=True)
    return list(slowly.validated_data)


def _all_cleaned(column: Column, values: list[Any]) -> list[Any]:
    """Cleans a column's values, each distinct one once. A list or an object raises TypeError."""
    if are_plain(column, values):
        return values
    return list(map(lru_cache(None, typed=True)(partial(_cleaned, column)), values))


def _cleaned(column: Column, value: Any) -> Any:
    if (isinstance(value, bool) and column.kind != "boolean") or (
        isinstance(value, _NESTED) and column.kind not in ("list", "json")
    ):
        raise ValueError(
            f"must be {'true or false' if column.kind == 'boolean' else 'text or a number'}"
        )
    return clean(column, value)


def _serializer(name: str, table: Table, without: tuple[str, ...] = ()) -> Any:
    columns = [column for column in table.columns if column.name not in without]
    conditional = [(column.name, column.unless) for column in columns if column.unless]

    def validate(_: Any, row: dict[str, Any]) -> dict[str, Any]:
        for field, (other, values) in conditional:
            if row.setdefault(field, None) is None and row[other] not in values:
                raise serializers.ValidationError({field: ["is missing"]})
        return row

    fields = {
        c.name: ColumnSerializerField(replace(c, required=False) if c.unless else c)
        for c in columns
    }
    return type(name, (serializers.Serializer,), {**fields, "validate": validate})


ArticleFields = _serializer("ArticleFields", ARTICLES, without=("id",))
ProfileFields = _serializer("ProfileFields", READERS, without=("id",))
EventFields = _serializer("EventFields", EVENTS)
MergeFields = type(
    "MergeFields", (serializers.Serializer,), {"from": ColumnSerializerField(READERS["id"])}
)
