"""Serializers for the requests and responses about headline tests."""

from typing import Any

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s

from newsrec.articles import markup
from newsrec.base.errors import UserError
from newsrec.headlines import lifecycle
from newsrec.headlines.estimates import MOST_VARIANTS
from newsrec.models import HeadlineTest
from newsrec.web.api.bodies import refuse_unknown
from newsrec.web.api.column_serializers import ColumnSerializerField
from newsrec.web.api.enums import choice_of

_NAME, _TITLE, _IMAGE_URL = lifecycle.COLUMNS
_ANSWERED = ("share", "showings", "reads", "lasting_reads", "chance_best", "gain")


class VariantFields(s.Serializer[Any]):
    name = ColumnSerializerField(_NAME)
    title = ColumnSerializerField(_TITLE)
    image_url = ColumnSerializerField(_IMAGE_URL)

    def to_internal_value(self, data: Any) -> Any:
        refuse_unknown(self.fields, data, _ANSWERED)
        return super().to_internal_value(data)


class HeadlineTestFields(s.Serializer[Any]):
    variants = s.ListField(
        child=VariantFields(),
        min_length=2,
        max_length=MOST_VARIANTS,
        error_messages={
            "required": "is missing",
            "min_length": "must have at least {min_length}, such as the article's own and another",
            "max_length": "must have no more than {max_length}",
        },
    )

    def validate_variants(self, given: list[dict[str, Any]]) -> lifecycle.Variants:
        try:
            return lifecycle.named([markup.as_plain(each) for each in given])
        except UserError as error:
            raise s.ValidationError(f"is refused. {error}") from None


class WinnerFields(s.Serializer[Any]):
    name = s.CharField(max_length=_NAME.max_length)


class HeadlineGainSerializer(s.Serializer[Any]):
    """More lasting reads than the baseline gets, as a fraction of those: 0.2 is 20% more."""

    estimate = s.FloatField()
    low = s.FloatField(help_text="Of the 90% interval.")
    high = s.FloatField()
    chance = s.FloatField(help_text="That it gets more at all.")


HEADLINE_TEST = inline_serializer(
    "HeadlineTest",
    {
        "article_id": s.CharField(),
        "state": choice_of("HeadlineTestState"),
        "started_at": s.DateTimeField(),
        "ends_by": s.DateTimeField(allow_null=True, help_text="Null once it has ended."),
        "ended_at": s.DateTimeField(allow_null=True),
        "ending": s.ChoiceField(HeadlineTest.Ending.values, allow_null=True),
        "baseline": s.CharField(help_text="The variant that gains are measured against."),
        "leader": s.CharField(allow_null=True, help_text="The winner, or the likeliest so far."),
        "winner": s.CharField(allow_null=True),
        "gain": HeadlineGainSerializer(allow_null=True),
        "chance_best": s.FloatField(allow_null=True, help_text="That the leader is the best."),
        "summary": s.CharField(help_text="The result in plain English."),
        "variants": inline_serializer(
            "TestedVariant",
            {
                "name": s.CharField(),
                "title": s.CharField(),
                "image_url": s.CharField(allow_null=True, help_text="Null for the article's own."),
                "share": s.FloatField(help_text="Of the readers who come now."),
                "showings": s.IntegerField(help_text="Each reader counts once, by crowd weight."),
                "reads": s.IntegerField(),
                "lasting_reads": s.IntegerField(),
                "chance_best": s.FloatField(),
                "gain": HeadlineGainSerializer(allow_null=True),
            },
            many=True,
        ),
    },
)
