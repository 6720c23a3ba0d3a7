"""Serializers for the widget's requests and responses."""

from typing import Any

import orjson
from drf_spectacular.utils import OpenApiParameter as Parameter
from drf_spectacular.utils import extend_schema_field, inline_serializer
from rest_framework import serializers as s
from rest_framework.validators import ProhibitSurrogateCharactersValidator

from newsrec.articles.fields import ARTICLES
from newsrec.files.columns import CONVERSION_TYPES, ID_LENGTH, URL_LENGTH
from newsrec.web.api.enums import choice_of
from newsrec.web.api.modules import LISTS, described_fields
from newsrec.web.app.reports import LONGEST_DWELL_SECONDS
from newsrec.web.widget.items import MARKS

MOST_PICKS = 20
MOST_REPORTS = 50

_PASS = "From `/widget/pass`."
_READER = "A pass, or a reader's token."


class _Text(s.CharField):
    """Text from JSON or a query, whose parsers let no surrogate through. DRF would look at each."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        surrogates = ProhibitSurrogateCharactersValidator
        self.validators = [each for each in self.validators if not isinstance(each, surrogates)]


class _OnAPage(s.Serializer[Any]):
    article_id = _Text(
        required=False, max_length=ID_LENGTH, help_text="The article that the page is."
    )
    url = _Text(
        required=False, max_length=URL_LENGTH, help_text="Without an id, the page's canonical URL."
    )
    location = _Text(
        required=False, help_text="The page's own URL, if `url` is another site's or the home page."
    )


class _PageSerializer(_OnAPage):
    locale = _Text(
        required=False, max_length=35, help_text="The page's language, for headings and articles."
    )


@extend_schema_field(inline_serializer("WidgetModule", described_fields(MOST_PICKS), many=True))
class _ModulesField(s.JSONField):
    """A layout's modules, which `modules_in` validates."""

    def to_internal_value(self, data: Any) -> Any:
        return data


class SharedPicksSerializer(_PageSerializer):
    list = s.ChoiceField(LISTS, required=False, help_text="By default, `recommended`.")
    surface = _Text(required=False, max_length=100, help_text="Logged after `widget:`.")


class SharedLayoutSerializer(_PageSerializer):
    modules = _Text(help_text="A list of modules, as in the body of a POST, in JSON.")

    def validate_modules(self, text: str) -> Any:
        try:
            return orjson.loads(text)
        except orjson.JSONDecodeError as error:
            raise s.ValidationError(f"isn't valid JSON: {error}") from None


class WidgetPicksRequestSerializer(SharedPicksSerializer):
    reader = _Text(required=False, help_text=f"{_READER} Without one, nothing is recorded.")


class WidgetLayoutRequestSerializer(_PageSerializer):
    reader = _Text(required=False, help_text=f"{_READER} Without one, nothing is recorded.")
    modules = _ModulesField()


def as_parameters(serializer: type[s.Serializer[Any]]) -> list[Parameter]:
    """Describes a serializer's fields as the options of a query."""
    return [
        Parameter(
            str(name),
            required=field.required,
            enum=list(field.choices) if isinstance(field, s.ChoiceField) else None,
            description=str(field.help_text),
        )
        for name, field in serializer().fields.items()
    ]


class ReportSerializer(_OnAPage):
    type = choice_of("WidgetEventType")
    ticket = s.CharField(required=False, help_text="The pick that was seen or followed.")
    dwell_seconds = s.IntegerField(required=False, min_value=1, max_value=LONGEST_DWELL_SECONDS)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["type"] == "impression" and ("ticket" not in attrs or "dwell_seconds" in attrs):
            raise s.ValidationError("An impression has a ticket, and no dwell_seconds.")
        if attrs["type"] != "read" and "dwell_seconds" in attrs:
            raise s.ValidationError("Only a read has dwell_seconds.")
        is_placed = attrs.keys() & {"ticket", "article_id", "url"}
        if not is_placed and attrs["type"] not in CONVERSION_TYPES:
            raise s.ValidationError(f"A {attrs['type']} needs a ticket, an article_id or a url.")
        return attrs


class PassSerializer(s.Serializer[Any]):
    reader = s.CharField(help_text=_PASS)


class SignInSerializer(s.Serializer[Any]):
    token = s.CharField(help_text="From `/readers/{id}/token`.")
    reader = s.CharField(required=False, help_text="The pass whose history the reader gets.")


class ReportsSerializer(s.Serializer[Any]):
    reader = s.CharField(
        required=False, help_text=f"{_READER} Without one, reads may be counted, as totals."
    )
    events = s.ListField(child=ReportSerializer(), max_length=MOST_REPORTS)


class WidgetMarkSerializer(s.Serializer[Any]):
    name = s.ChoiceField(MARKS)
    text = s.CharField(help_text="In the page's language.")


class WidgetPickSerializer(s.Serializer[Any]):
    id = s.CharField()
    title = s.CharField()
    summary = s.CharField(allow_null=True)
    url = s.CharField(allow_null=True)
    image_url = s.CharField(allow_null=True)
    image_alt = s.CharField(allow_null=True)
    category = s.CharField(allow_null=True)
    publisher = s.CharField(allow_null=True)
    variant = s.CharField(allow_null=True, help_text="In a headline test, or its winner.")
    language = s.CharField(allow_null=True)
    published_at = s.DateTimeField()
    updated_at = s.DateTimeField(allow_null=True)
    access = s.ChoiceField(ARTICLES["access"].choices)
    kind = s.ChoiceField(ARTICLES["kind"].choices)
    marks = WidgetMarkSerializer(many=True)
    label: Any = s.CharField(allow_null=True, help_text="The text of `sponsored` or `pick`.")
    ticket = s.CharField(allow_null=True, help_text="Names the pick in a reader's reports.")


class _List(s.Serializer[Any]):
    list = s.ChoiceField(LISTS, help_text="As asked for, or `hot` if that stands in.")
    heading = s.CharField()
    items = WidgetPickSerializer(many=True)


class WidgetPicksSerializer(_List):
    request_id = s.CharField(allow_null=True, help_text="Null if nothing was logged.")


class FilledWidgetModuleSerializer(_List):
    name = s.CharField()


class WidgetLayoutSerializer(s.Serializer[Any]):
    request_id = s.CharField(allow_null=True, help_text="Null if nothing was logged.")
    counts = s.BooleanField(help_text="Whether to report the reads of a visitor with no `reader`.")
    modules = FilledWidgetModuleSerializer(many=True)
