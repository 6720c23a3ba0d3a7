"""Describes a report in the OpenAPI document."""

from typing import Any

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s

from newsrec.reports.figures import RATIOS, Figures
from newsrec.web.api.enums import choice_of
from newsrec.web.api.serializers import list_of


def _figures() -> dict[str, Any]:
    return {
        name: s.FloatField(allow_null=True) if name in RATIOS else s.IntegerField()
        for name in Figures._fields
    }


_Figures = type(inline_serializer("ReportFigures", _figures()))
_Period = type(
    inline_serializer("ReportPeriod", {"from": s.DateTimeField(), "to": s.DateTimeField()})
)

REPORT = list_of(
    "SiteReport",
    "ReportRow",
    {
        "key": s.CharField(allow_null=True, help_text="A name or an article's id. Null for none."),
        "title": s.CharField(allow_null=True, help_text="Of an article that has arrived."),
        "url": s.CharField(allow_null=True),
        **_figures(),
        "previous": _Figures(),
    },
    by=choice_of("ReportGrouping"),
    period=_Period(),
    previous_period=_Period(),
    complete=s.BooleanField(help_text="False while events are still being summed up."),
    total=inline_serializer("ReportTotal", {**_figures(), "previous": _Figures()}),
    count=s.IntegerField(help_text="How many rows there are, on all pages."),
    next_offset=s.IntegerField(allow_null=True, help_text="The next page's `offset`, if any."),
)
