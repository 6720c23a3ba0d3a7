"""Serializers that describe responses in the OpenAPI document. No response passes through them."""

from typing import Any

from drf_spectacular.utils import inline_serializer as shape
from rest_framework import serializers as s

from newsrec.articles.cards import TEXT_FIELDS
from newsrec.web.api.rows import ArticleFields, ProfileFields


def card(name: str, **more: Any) -> Any:
    texts = {field: s.CharField(allow_null=field != "title") for field in TEXT_FIELDS}
    more = {"published_at": s.DateTimeField(), "extra": s.JSONField(), **more}
    return shape(name, {"id": s.CharField(), **texts, **more}, many=True)


def _interests() -> Any:
    def shares() -> Any:
        return s.ListField(child=s.DictField(help_text="`value`, and its `share` from 0 to 1"))

    return {"categories": shares(), "publishers": shares(), "keywords": shares()}


PAGE = shape(
    "Page",
    {
        "request_id": s.CharField(
            help_text="Send it back with the events that this page leads to."
        ),
        "restarted": s.BooleanField(help_text="Nothing new was left, so these were served before."),
        "degraded": s.BooleanField(help_text="A store is down, so articles may repeat."),
        "experiments": s.DictField(child=s.CharField(), help_text="The reader's arm in each."),
        "external": s.BooleanField(help_text="Show your own list, and report it by `request_id`."),
        "items": card(
            "Pick",
            reason=s.CharField(),
            source=s.CharField(),
            context=s.ListField(child=s.CharField(), help_text="Followed readers who liked it."),
        ),
    },
)
HOT_LIST = shape(
    "HotList",
    {
        "items": card(
            "HotCard",
            hot_value=s.FloatField(),
            source=s.CharField(help_text="`pin` for an editor's pick."),
        )
    },
)
RELATED = shape(
    "Related",
    {
        "degraded": s.BooleanField(help_text="Redis is down, so read articles aren't left out."),
        "items": card("Card", source=s.CharField(help_text="`pin` for an editor's pick.")),
    },
)
SUGGESTED = shape(
    "Suggested",
    {
        "items": card(
            "Suggestion",
            score=s.FloatField(),
            parts=s.DictField(help_text="Of the SQL rule's score; empty for ALS."),
        )
    },
)
TOPICS = shape(
    "Topics",
    {
        "items": shape(
            "Topic",
            {"kind": s.CharField(), "value": s.CharField(), "score": s.FloatField()},
            many=True,
        )
    },
)
_ARTICLE_PORTRAIT = shape(
    "ArticlePortrait",
    {name: s.IntegerField() for name in ("reads", "likes", "collections")}
    | {
        "hot_value": s.FloatField(),
        "category": s.CharField(allow_null=True, help_text="As given, or else suggested."),
        "keywords": s.ListField(child=s.CharField(), help_text="As given, or else found."),
    },
)


def _article(name: str, **more: Any) -> Any:
    given = ArticleFields().get_fields()
    del given["withdrawn_at"]
    held = s.ListField(child=s.CharField(), help_text="Fields whose value an editor has set.")
    derived: dict[str, Any] = {
        "version": s.IntegerField(),
        "held": held,
        "portrait": _ARTICLE_PORTRAIT,
    }
    return shape(name, {"id": s.CharField(), **given, **more, **derived})


ARTICLE = _article("Article")
REPLACED_ARTICLE = _article(
    "ReplacedArticle",
    withdrawn_at=s.DateTimeField(required=False, help_text="Only there if it is withdrawn."),
)
READER = shape(
    "Reader",
    {
        "id": s.CharField(),
        **ProfileFields().get_fields(),
        "portrait": shape(
            "ReaderPortrait",
            {"recent": shape("Recent", _interests()), "long_term": shape("LongTerm", _interests())},
        ),
    },
)
RECORDED = shape("Recorded", {"added": s.IntegerField(), "unchanged": s.IntegerField()})
PROBLEM = shape(
    "Problem",
    {
        "type": s.CharField(),
        "title": s.CharField(),
        "status": s.IntegerField(),
        "detail": s.CharField(),
        "errors": s.ListField(child=s.DictField(), required=False),
    },
)


def answers(by_status: dict[int, Any]) -> dict[Any, Any]:
    return {**by_status, ("default", "application/problem+json"): PROBLEM}
