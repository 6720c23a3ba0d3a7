"""Serializers that describe the responses about follows, trends and push, for OpenAPI."""

from typing import Any

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s

from newsrec.web.api.enums import choice_of
from newsrec.web.api.serializers import card, list_of


def _account() -> dict[str, Any]:
    return {"id": s.CharField(), "name": s.CharField(allow_null=True)}


def _ids(meaning: str) -> Any:
    return s.ListField(child=s.CharField(), help_text=meaning)


ACCOUNTS = list_of(
    "Accounts",
    "Account",
    _account(),
    next=s.IntegerField(allow_null=True, help_text="Send it as `after`, for the next page."),
)
WHO_TO_FOLLOW = list_of(
    "WhoToFollow",
    "SuggestedAccount",
    {
        **_account(),
        "context": _ids("The followed readers who follow it, the closest first; up to 20."),
        "source": s.CharField(),
        "reason": s.CharField(),
    },
)
ENGAGED = list_of(
    "SocialContext",
    "Friend",
    {**_account(), "article_ids": _ids("What they liked or shared."), "time": s.DateTimeField()},
)
TRENDS = list_of(
    "Trends",
    "Trend",
    {
        "kind": choice_of("TrendKind"),
        "name": s.CharField(),
        "readers": s.IntegerField(),
        "expected": s.FloatField(help_text="The readers that its own baseline would give it."),
        "articles": card("TrendCard"),
    },
    region=s.CharField(allow_null=True, help_text="Null if these are the whole site's."),
)
NOTIFICATIONS = list_of(
    "Notifications",
    "Notification",
    {
        "id": s.IntegerField(),
        "kind": choice_of("NotificationKind"),
        "article_id": s.CharField(allow_null=True),
        "reader_id": s.CharField(allow_null=True, help_text="The account that it is about."),
        "context": _ids("The followed accounts whose doing it tells of."),
        "text": s.CharField(),
        "title": s.CharField(allow_null=True),
        "url": s.CharField(allow_null=True),
        "time": s.DateTimeField(),
        "seen": s.BooleanField(),
    },
)
PUSH_KEY = inline_serializer(
    "PushKey", {"key": s.CharField(help_text="The `applicationServerKey`.")}
)
WEBHOOKS = list_of(
    "Webhooks",
    "ListedWebhook",
    {
        "name": s.CharField(),
        "url": s.CharField(),
        "failure": s.CharField(allow_null=True),
        "disabled": s.BooleanField(help_text="It gets nothing until it is `PUT` again."),
    },
)
