"""Serializers for the widget's requests and responses."""

from typing import Any, get_args

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s

from newsrec.files.columns import ID_LENGTH, URL_LENGTH
from newsrec.web.app.reports import LONGEST_DWELL_SECONDS
from newsrec.web.widget.items import SHOWN
from newsrec.web.widget.picks import ListName

MOST_PICKS = 20
MOST_REPORTS = 50

_PASS = "From `/widget/pass`."


class _OnAPage(s.Serializer[Any]):
    article_id = s.CharField(
        required=False, max_length=ID_LENGTH, help_text="The article that the page is."
    )
    url = s.CharField(
        required=False, max_length=URL_LENGTH, help_text="Without an id, the page's canonical URL."
    )
    location = s.CharField(
        required=False, help_text="The page's own URL, if `url` is another site's or the home page."
    )


class WishSerializer(_OnAPage):
    list = s.ChoiceField(get_args(ListName), default="recommended")
    reader = s.CharField(required=False, help_text=f"{_PASS} Without one, nothing is recorded.")
    locale = s.CharField(default="en", max_length=35, help_text="The heading's language.")
    surface = s.CharField(required=False, max_length=100, help_text="Logged after `widget:`.")


class ReportSerializer(_OnAPage):
    type = s.ChoiceField(["impression", "read"])
    ticket = s.CharField(required=False, help_text="The pick that was seen or followed.")
    dwell_seconds = s.IntegerField(required=False, min_value=1, max_value=LONGEST_DWELL_SECONDS)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["type"] == "impression" and ("ticket" not in attrs or "dwell_seconds" in attrs):
            raise s.ValidationError("An impression has a ticket, and no dwell_seconds.")
        if not attrs.keys() & {"ticket", "article_id", "url"}:
            raise s.ValidationError("A read needs a ticket, an article_id or a url.")
        return attrs


class PassSerializer(s.Serializer[Any]):
    reader = s.CharField(help_text=_PASS)


class ReportsSerializer(PassSerializer):
    events = s.ListField(child=ReportSerializer(), max_length=MOST_REPORTS)


PICKS = inline_serializer(
    "WidgetPicks",
    {
        "list": s.CharField(help_text="As asked for, or `hot` if that stands in."),
        "heading": s.CharField(),
        "request_id": s.CharField(allow_null=True, help_text="Null if nothing was logged."),
        "items": inline_serializer(
            "WidgetPick",
            {
                name: s.CharField(allow_null=name not in ("id", "title", "published_at"))
                for name in (*SHOWN, "language", "label", "ticket")
            },
            many=True,
        ),
    },
)
