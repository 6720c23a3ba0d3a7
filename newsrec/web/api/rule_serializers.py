"""Serializers for the requests and responses about rules and explanations."""

from dataclasses import replace
from typing import Any, get_args

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s

from newsrec.articles.fields import ARTICLES
from newsrec.files.columns import READERS, Column
from newsrec.models.stored_rule import ACCESS, MOST_ARTICLES, MOST_VALUES
from newsrec.rules.why import Stage
from newsrec.web.api.auto_schema import in_full
from newsrec.web.api.bodies import refuse_unknown
from newsrec.web.api.column_serializers import ColumnSerializerField
from newsrec.web.api.enums import choice_of
from newsrec_core.rule import Action, ListName

_ANSWERED = ("name", "state", "saved_at", "saved_by", "progress", "conflicts")


def _values(column: Column, most: int = MOST_VALUES) -> Any:
    child = ColumnSerializerField(replace(column, required=True))
    return s.ListField(child=child, max_length=most, required=False)


class RuleFields(s.Serializer[Any]):
    action = ColumnSerializerField(
        Column("action", "choice", required=True, choices=get_args(Action))
    )
    articles = _values(ARTICLES["id"], MOST_ARTICLES)
    categories = _values(ARTICLES["category"])
    publishers = _values(ARTICLES["category"])
    tags = _values(ARTICLES["category"])
    access = ColumnSerializerField(Column("access", "choice", choices=ACCESS))
    subscriber = ColumnSerializerField(READERS["subscriber"])
    groups = _values(ARTICLES["category"])
    segments = _values(READERS["segment"])
    regions = _values(ARTICLES["category"])
    lists = _values(Column("list", "choice", choices=get_args(ListName)))
    surfaces = _values(ARTICLES["category"])
    modules = _values(ARTICLES["category"])
    editions = _values(ARTICLES["category"])
    starts_at = ColumnSerializerField(Column("starts_at", "time"))
    ends_at = ColumnSerializerField(Column("ends_at", "time"))
    position = ColumnSerializerField(Column("position", "integer"))
    strength = ColumnSerializerField(Column("strength", "number"))
    reach = ColumnSerializerField(Column("reach", "number"))
    note = ColumnSerializerField(Column("note", "text"))

    def to_internal_value(self, data: Any) -> Any:
        """Refuses unknown fields, since a misspelt `regions` would make a rule for everyone."""
        refuse_unknown(self.fields, data, _ANSWERED)
        return super().to_internal_value(data)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {
            name: list(dict.fromkeys(value)) if isinstance(value, list) else value
            for name, value in attrs.items()
            if value is not None
        }


_PROGRESS = inline_serializer(
    "Progress", {"active": s.IntegerField(), "reached": s.IntegerField()}, allow_null=True
)


def _rule(name: str, **more: Any) -> Any:
    facts: dict[str, Any] = {
        "state": choice_of("RuleState"),
        "saved_at": s.DateTimeField(),
        "saved_by": s.CharField(),
        "progress": _PROGRESS,
    }
    return in_full(name, {"name": s.CharField(), **RuleFields().get_fields(), **facts, **more})


RULE = _rule("Rule")
RULES = inline_serializer("Rules", {"items": RULE(many=True)})
SAVED_RULE = _rule(
    "SavedRule",
    conflicts=inline_serializer(
        "Conflict", {"detail": s.CharField(), "rule": s.CharField(allow_null=True)}, many=True
    ),
)
WHY = inline_serializer(
    "Why",
    {
        "shown": s.BooleanField(),
        "position": s.IntegerField(allow_null=True),
        "stage": s.ChoiceField(get_args(Stage), allow_null=True, help_text="That dropped it."),
        "reason": s.CharField(),
        "sources": inline_serializer(
            "Recall",
            {"source": s.CharField(), "place": s.IntegerField(), "taken": s.BooleanField()},
            many=True,
        ),
        "rules": s.ListField(child=s.CharField(), help_text="That cover it on this page."),
        "score": s.FloatField(allow_null=True),
        "last_in": inline_serializer(
            "LastIn", {"id": s.CharField(), "score": s.FloatField()}, allow_null=True
        ),
        "surfaces": inline_serializer(
            "OnSurface",
            {
                "surface": s.CharField(allow_null=True),
                "shown": s.BooleanField(),
                "reason": s.CharField(),
            },
            many=True,
            help_text="The `surface` that was asked for, or else each. The rest is of the first.",
        ),
    },
)
