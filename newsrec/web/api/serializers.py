"""Serializers that describe responses in the OpenAPI document. No response passes through them."""

from typing import Any

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s

from newsrec.articles.cards import CARD_FIELDS
from newsrec.articles.fields import FIELDS, Field
from newsrec.storage.reader_lists import PARTS
from newsrec.web.api.auto_schema import in_full
from newsrec.web.api.column_serializers import ProfileFields
from newsrec.web.api.enums import choice_of

_BY_KIND: dict[str, Any] = {
    "integer": s.IntegerField,
    "number": s.FloatField,
    "time": s.DateTimeField,
    "json": s.JSONField,
}


def card(name: str, **more: Any) -> Any:
    fields = {field.name: _answered(field) for field in CARD_FIELDS}
    fields["access"] = choice_of("Access")  # a card's is never null
    fields["variant"] = s.CharField(allow_null=True, help_text="In a headline test, or its winner.")
    return inline_serializer(name, fields | more, many=True)


def list_of(name: str, item: str, fields: dict[str, Any], **more: Any) -> Any:
    return inline_serializer(name, {"items": inline_serializer(item, fields, many=True), **more})


def _answered(field: Field) -> Any:
    if field.kind == "list":
        return s.ListField(child=s.CharField())
    has_value = field.required or field.default or field.name == "published_at"
    if field.choices:
        return s.ChoiceField(field.choices, allow_null=not has_value)
    return _BY_KIND.get(field.kind, s.CharField)(allow_null=not has_value)


def _why_it_is_there() -> dict[str, Any]:
    friends = s.ListField(child=s.CharField(), help_text="Followed readers who liked it.")
    return {"reason": s.CharField(), "source": s.CharField(), "context": friends}


PAGE = inline_serializer(
    "Page",
    {
        "request_id": s.CharField(
            help_text="Send it back with the events that this page leads to."
        ),
        "restarted": s.BooleanField(help_text="Nothing new was left, so these were served before."),
        "degraded": s.BooleanField(help_text="A store is down, so articles may repeat."),
        "experiments": s.DictField(child=s.CharField(), help_text="The reader's arm in each."),
        "external": s.BooleanField(help_text="Show your own list, and report it by `request_id`."),
        "items": card("Pick", **_why_it_is_there()),
    },
)
LAYOUT = inline_serializer(
    "Layout",
    {
        "request_id": s.CharField(help_text="Send it back with the events that this leads to."),
        "degraded": s.BooleanField(help_text="A store is down, so it may not be personal."),
        "experiments": s.DictField(child=s.CharField(), help_text="The reader's arm in each."),
        "modules": inline_serializer(
            "FilledModule",
            {
                "name": s.CharField(),
                "items": card(
                    "LayoutPick",
                    **_why_it_is_there(),
                    position=s.IntegerField(help_text="In the whole layout. Send it with events."),
                ),
            },
            many=True,
        ),
    },
)
HOT_LIST = inline_serializer(
    "HotList",
    {
        "items": card(
            "HotCard",
            hot_value=s.FloatField(),
            source=s.CharField(help_text="`pin` for an editor's pick."),
        )
    },
)
RELATED = inline_serializer(
    "Related",
    {
        "degraded": s.BooleanField(help_text="Redis is down, so read articles aren't left out."),
        "items": card("Card", source=s.CharField(help_text="`pin` for an editor's pick.")),
    },
)
SUGGESTED = inline_serializer(
    "Suggested",
    {
        "items": card(
            "Suggestion",
            score=s.FloatField(),
            parts=inline_serializer(
                "ScoreParts",
                {part: s.FloatField(required=False, allow_null=True) for part in PARTS},
                help_text="Of the SQL rule's score; empty for ALS.",
            ),
        )
    },
)
TOPICS = list_of(
    "Topics",
    "Topic",
    {
        "kind": choice_of("TopicKind"),
        "value": s.CharField(),
        "score": s.FloatField(),
    },
)
_ARTICLE_PORTRAIT = inline_serializer(
    "ArticlePortrait",
    {name: s.IntegerField() for name in ("reads", "likes", "collections")}
    | {
        "hot_value": s.FloatField(),
        "category": s.CharField(allow_null=True, help_text="As given, or else suggested."),
        "keywords": s.ListField(child=s.CharField(), help_text="As given, or else found."),
    },
)


def _article(name: str, **more: Any) -> Any:
    given = {field.name: _answered(field) for field in FIELDS if field.name != "withdrawn_at"}
    held = s.ListField(child=s.CharField(), help_text="Fields whose value an editor has set.")
    derived: dict[str, Any] = {
        "version": s.IntegerField(),
        "held": held,
        "portrait": _ARTICLE_PORTRAIT,
    }
    return inline_serializer(name, {**given, **more, **derived})


ARTICLE = _article("Article")
REPLACED_ARTICLE = _article(
    "ReplacedArticle",
    withdrawn_at=s.DateTimeField(required=False, help_text="Only there if it is withdrawn."),
)
_Interest = in_full(
    "Interest", {"value": s.CharField(), "share": s.FloatField(help_text="From 0 to 1.")}
)
_Interests = in_full(
    "Interests", {facet: _Interest(many=True) for facet in ("categories", "publishers", "keywords")}
)
READER = in_full(
    "Reader",
    {
        "id": s.CharField(),
        **ProfileFields().get_fields(),
        "portrait": inline_serializer(
            "ReaderPortrait", {"recent": _Interests(), "long_term": _Interests()}
        ),
    },
)
RECORDED = inline_serializer(
    "Recorded",
    {
        "added": s.IntegerField(),
        "unchanged": s.IntegerField(),
        "ignored": s.IntegerField(required=False, help_text="On articles that the key can't see."),
    },
)
PROBLEM = inline_serializer(
    "Problem",
    {
        "type": s.CharField(),
        "title": s.CharField(),
        "status": s.IntegerField(),
        "detail": s.CharField(),
        "errors": inline_serializer(
            "Fault",
            {
                "position": s.IntegerField(required=False, help_text="In a list, counting from 0."),
                "field": s.CharField(required=False),
                "detail": s.CharField(),
            },
            many=True,
            required=False,
            help_text="The bad values that led to a 400; up to 100.",
        ),
    },
)
